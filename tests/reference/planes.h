/* The double-precision reference: pictures as real numbers. It is written from the standards and from
 * docs/pictures.md, and shares no code with the filters. */
#pragma once

#include "tests/support/pictures.h"

typedef struct Plane {
    double *values;
    int width, height;
    int block_x, block_y;    /* pixels for each sample */
    double first_x, first_y; /* the first sample's centre; the first pixel's is at 0.5 */
} Plane;

/* Luma, RGB and alpha run from 0 to 1, and chroma from -0.5 to 0.5. All four planes are always there. */
typedef struct Planes {
    Plane at[4];
    int width, height;
    enum AVColorSpace matrix; /* never unspecified */
    bool full_range;
} Planes;

static inline double *value_at(const Plane *plane, int x, int y)
{
    return &plane->values[(size_t)av_clip(y, 0, plane->height - 1) * plane->width + av_clip(x, 0, plane->width - 1)];
}

/* Zeroed planes with the frame's geometry and colours. */
Planes planes_like(const AVFrame *frame);
Planes planes_of(const AVFrame *frame);

/* Rounds into a frame of the same geometry, and returns it. */
AVFrame *planes_store(const Planes *planes, AVFrame *frame);

/* Limits values to what the planes' range can code. */
void planes_clamp(Planes *planes);

/* Each converts in place. */
void ycbcr_to_rgb(enum AVColorSpace matrix, double pixel[3]);
void rgb_to_ycbcr(enum AVColorSpace matrix, double pixel[3]);

/* Works out each sample of `out` at its own site, from planes of the same geometry. `change` gets R'G'B', and may be
 * NULL. */
typedef void PixelFunction(const void *context, double rgb[3]);
void planes_map(const Planes *in, Planes *out, PixelFunction *change, const void *context);

/* Resamples onto the sites of `out`, with a kernel named as for interp_algo. */
void planes_resample(const Planes *in, Planes *out, const char *kernel, bool by_field);

/* The whole pass from `in` to the format, size and tags of `like`, as a new frame. `like` must not be the
 * output under test, or wrong tags would go unseen: see promised.h. */
AVFrame *reference_pass(const AVFrame *in, const AVFrame *like, const char *kernel, bool by_field,
                        PixelFunction *change, const void *context);
