/* What zscale_cuvf shares with its twins.
 *
 * CUDA frames hold no floating point. So a twin does the work of a whole chain of stock filters that hand such pictures
 * on, each of which is a stage of it.
 */
#pragma once

#include "engine/colour/colour_tags.h"
#include "engine/colour/light_levels.h"
#include "engine/convert/passes.h"
#include "engine/output_size.h"

#define AS_INPUT (-1)
#define MAX_ZSCALES 4 /* more might not fit in one list of colour steps */
#define MAX_STAGES (MAX_ZSCALES + 2)

enum { STAGE_ZSCALE, STAGE_TONEMAP, STAGE_SCALE };

/* Tags as zscale's options number them, or AS_INPUT. Its ranges and sitings are one less than FFmpeg's. */
typedef struct StatedTags {
    int matrix, transfer, primaries, range, siting;
} StatedTags;

typedef struct Stage {
    int kind;
    SizeOptions size;
    StatedTags in, out;
    int filter, dither, approximates;
    double white_nits, params[2];
    char *flags; /* of a scale */
    int curve;   /* this and the next are a tonemap's */
    double curve_parameter, desaturation, peak;

    Resampler resampler;
    int width, height; /* of its output */
} Stage;

typedef struct Zscale {
    PassFilter base;
    Stage stages[MAX_STAGES];
    int stage_count;
    char *later[MAX_STAGES - 1]; /* the options of each stage after the first, as text */
    enum AVPixelFormat format;
    Retagging retagging;
    LightLevels levels;
    Converter converters[MAX_PASSES - 1];
} Zscale;

/* The first of these are only for twins. zscale_cuvf has the rest. */
extern const AVOption zscale_stage_options[];
#define TWINS_OWN_OPTIONS 20
#define ZSCALE_OPTIONS (zscale_stage_options + TWINS_OWN_OPTIONS)

extern const GpuFilterType zscale_twin_type;

/* It is swapped in, or supplied where FFmpeg has no zscale. */
static inline bool zscale_is_twin(const Zscale *self)
{
    return self->base.gpu.filter.type == &zscale_twin_type.type;
}

/* A tag under an option. `offset` is what the option's number lacks of FFmpeg's. */
static inline int stated_or(int option, int offset, int tag)
{
    return option == AS_INPUT ? tag : option + offset;
}

bool zscale_maps_tones(const Zscale *self);

/* Turns the only pass into as many as the stages need, with their colour steps. `tags` are those of the frame, and
 * become those that the stock filters would leave on it. */
int zscale_route(Zscale *self, const AVFrame *frame, Video *tags, Passes *passes);
