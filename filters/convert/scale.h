/* What scale_cuvf shares with its twins. */
#pragma once

#include "engine/colour/colour_tags.h"
#include "engine/convert/stock_colours.h"
#include "engine/output_size.h"
#include "engine/pass_filter.h"
#include "engine/view.h"

#define FROM_FRAME (-1)
#define NO_POSITION (-513)

/* Where one side's chroma lies. The positions are across and down, in 256ths of a pixel, and win over the siting. */
typedef struct ChromaPlace {
    int siting;
    int positions[2];
} ChromaPlace;

typedef struct Scale {
    PassFilter base;
    SizeOptions size;
    char *flags;
    int algorithm;
    double params[2];
    int interlaced;
    enum AVPixelFormat format;
    int in_matrix, out_matrix, in_range, out_range, in_primaries, in_transfer;
    Retagging retagging;
    ChromaPlace in_chroma, out_chroma;
    int dither;
    Resampler resampler;
    bool has_started;
    int64_t references_taken;
    bool has_new_reference; /* since the last `shape` */
} Scale;

extern const AVOption scale_options[];

/* Reads the options, with this kernel for `bicubic`. It adds an input for a reference if the size uses
 * one. Only the reference's size, shape, format and time are read, so its frames are never uploaded. */
int scale_init(Scale *scale, ResampleKernel bicubic);

/* Moves a video's chroma to the place's positions. It gets the nearest siting; the rest of the way is returned. */
ChromaShift scale_place_chroma(const ChromaPlace *place, Video *video);

/* A reference's frame counts from its time on, and the output ends with the picture. */
extern const Pairing scale_pairing;
int scale_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output);

/* Before pass_filter_describe(): has the size worked out again if this frame may change it. */
void scale_follow_time(Scale *scale, const Turn *turn);

/* A whole GpuFilterType. The PassOps come last. */
#define SCALE_FILTER(process_, name_, description_, ...)                                        \
    {                                                                                           \
        PASS_FILTER_ENTRIES(process_, name_, description_, scale_options, FILTER_MAY_ADD_INPUT, \
                            .chooses_fields = true, __VA_ARGS__),                               \
            .pairing = &scale_pairing, .configure = scale_configure                             \
    }

/* The twin's `own`. */
enum ScaleQuirks {
    /* A stock scale changes the link that it shares with the next, which therefore never notices a change. */
    KEEPS_SIZE = 1,
    /* The expressions follow SIZE_AS_SCALE2REF, and the reference is the stock filter's second link. */
    AS_SCALE2REF = 2,
};

typedef struct ScaleTwin {
    Scale scale;
    int64_t sides[2];
    bool keeps_sides; /* from the first input on, until a command or a new reference */
    Converter converter;
    StockColours colours;
} ScaleTwin;

extern const GpuFilterType scale_twin_type;
