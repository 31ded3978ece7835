/* The colour steps of a pass. They start and end with R'G'B' signals, nominally 0 to 1 and not clipped, so the lists of
 * neighbouring filters can be joined. colour_light.h has the steps that work on light. */
#pragma once

#include "kernels/pass/colour.h"
#include "video/affine.h"
#include "video/tone_curve.h"
#include "video/video.h"

#define PASS_MAX_STEPS COLOUR_MAX_OPS

/* How to make a step's table. It is made and uploaded again only if these bytes change; there is no padding. */
typedef struct ColourTable {
    void (*fill)(const struct ColourTable *table, const void *source, void *zeroed); /* NULL for no table */
    size_t size;
    int64_t variant; /* must tell one source from another */
    ToneCurve curve;
} ColourTable;

/* An operation of kernels/pass/colour.h, before neighbours are merged and numbers become floats. */
typedef struct ColourStep {
    enum ColourOpKind kind;
    int count;
    union {
        double values[12];
        Affine map;
    };
    ColourTable table;
    AVBufferRef *source; /* borrowed, or NULL; its data goes to table.fill() */
    unsigned traits;     /* beyond those of its kind */
} ColourStep;

/* What the planner knows about each kind of step. */
enum ColourTraits {
    STEP_IS_MAP = 1,         /* its `map` merges with its neighbours' */
    STEP_ADJUSTS_LEVELS = 2, /* it is cheap, and the lean kernel may be able to do it */
    STEP_BANDS = 4,          /* it squeezes the signal, so that the result needs dither at any depth */
    STEP_UNBOUNDED = 8,      /* its results may leave 0..1 */
    STEP_READS_CUBE = 16,    /* its results run from CUBE_LOW to CUBE_HIGH */
    STEP_MEASURES = 32,      /* it keeps state from frame to frame, and has a launch of its own */
    STEP_GRADES = 64,        /* it needs a kernel with COLOUR_GRADES */
    STEP_RESHAPES = 128,     /* those kernels lack it */
    STEP_ON_ALPHA = 256,     /* it changes alpha and nothing else */
    STEP_MIXES_ALPHA = 512,  /* colours and alpha may depend on each other */
};
unsigned colour_traits(enum ColourOpKind kind);

/* Starts zeroed. */
typedef struct ColourSteps {
    int count;
    /* Steps that start or end with the stored codes of this matrix work even if cuvf cannot convert it. */
    enum AVColorSpace first_codes, last_codes;
    bool repeats_chroma; /* each pixel takes its block's chroma, which is otherwise interpolated */
    ColourStep at[PASS_MAX_STEPS];
} ColourSteps;

void colour_steps_add(ColourSteps *steps, ColourStep step);
void colour_steps_map(ColourSteps *steps, Affine map);

/* Clips to 0..1. */
void colour_steps_clip(ColourSteps *steps);

/* From R'G'B' to the codes that a video stores, as fractions of the highest, and back. Nothing is rounded. */
Affine colour_codes_of(const Video *video);
void colour_steps_to_codes(ColourSteps *steps, const Video *video);
void colour_steps_from_codes(ColourSteps *steps, const Video *video);

/* Adds a step that works on those codes. Steps on alpha are added so too, which leaves any colour as it is. */
void colour_steps_on_codes(ColourSteps *steps, const Video *video, ColourStep step);

/* Alpha becomes alpha * gain + bias, clipped. */
void colour_steps_level_alpha(ColourSteps *steps, const Video *video, double gain, double bias);

/* A table that its filter fills in beforehand, and then leaves alone. */
typedef struct ReadyTable {
    int64_t serial;
    size_t size;
    float data[];
} ReadyTable;

/* A buffer that holds one of `size` zeroed bytes, or NULL. */
AVBufferRef *ready_table_alloc(size_t size);
ColourStep ready_table_step(enum ColourOpKind kind, int count, AVBufferRef *table);

/* Appends `next`, as if a `written` frame lay between, which `next` takes for a `read` one. Returns AVERROR(ENOSPC)
 * and changes nothing if the two cannot be one list. */
int colour_steps_join(ColourSteps *steps, const Video *written, const Video *read, const ColourSteps *next);

bool colour_steps_any(const ColourSteps *steps, enum ColourTraits trait);
bool colour_steps_all(const ColourSteps *steps, enum ColourTraits trait);

/* From R'G'B' to the components of a tagged matrix. A tag that cuvf cannot convert is taken for BT.2020's. */
Affine matrix_or_bt2020(enum AVColorSpace tag);
