/* A pass: one walk over a picture, as a plain description.
 *
 *     read (crop, turn, resample, trim) -> colour steps -> write (dither, pack, bars)
 *
 * Filters fill one in and never launch anything. Differences of format, size, matrix, range and siting between `in`
 * and `out` need no steps: the pass makes up for them.
 */
#pragma once

#include "colour_program.h"
#include "move_stage.h"
#include "paint.h"
#include "plane_stage.h"
#include "replay.h"
#include "video/video.h"

typedef struct Margins {
    int left, top, right, bottom;
} Margins;

/* How far chroma lies from where its tag puts it, in pixels. */
typedef struct ChromaShift {
    double x, y;
} ChromaShift;

typedef struct Pass {
    Video in, out;
    int left, top;                        /* where `in` starts in its picture */
    int chroma_offset_x, chroma_offset_y; /* chroma starts this many pixels from luma, as in stock's odd crops */
    Orientation orientation;
    Margins trim; /* of the resampled picture, not written; this and the next start on chroma boundaries */
    Margins bars; /* of `out`, around that picture */
    uint8_t bar_colour[4];
    const AVPixFmtDescriptor *bars_as_stock; /* or NULL; see paint_round_as_stock() */
    ResampleKernel kernel;
    double kernel_params[2];
    ChromaShift in_shift, out_shift;
    bool by_field;
    bool as_swscale;   /* each field and each chroma plane is scaled as a picture of its own */
    bool dither;       /* allowed; it is used where depth falls or tones are mapped */
    unsigned unwanted; /* a bit for each component that the caller will overwrite, and that may be left out */
    ColourSteps steps; /* last, for pass_assign() */
} Pass;

/* What a pass comes to. With none of the first four it only moves samples. */
typedef struct PassWork {
    bool repacks;   /* the format changes */
    bool recodes;   /* the matrix or the range does */
    bool resamples; /* samples come to lie elsewhere */
    bool colours;   /* it needs the colour stage */
    bool dithers;   /* if it is allowed to */
    bool resizes;
    bool turns_last; /* it resamples first, and turns the smaller picture */
} PassWork;

typedef struct BarPaint {
    Video video;
    uint8_t rgba[4];
    const AVPixFmtDescriptor *as_stock;
    Paint paint;
} BarPaint;

/* The tables and scratch that passes on one stream keep from frame to frame. Starts zeroed. */
typedef struct PassRunner {
    PlaneStage fields[2];
    ColourProgram program;
    GpuScratch scratch, turned;
    BarPaint bars;
    struct PassRunner *narrowing; /* made on first use, from colours in `scratch` to an output with rare chroma */
    Pass last;                    /* that was run; its steps' sources may be gone */
    Replay replay;
    bool keeps_general; /* no tensor cores or RGB stage, so that a band is rounded as the whole picture is */
} PassRunner;

static inline bool margins_empty(const Margins *margins)
{
    return !(margins->left | margins->top | margins->right | margins->bottom);
}

static inline void pass_set_resampler(Pass *pass, const Resampler *resampler)
{
    pass->kernel = (ResampleKernel)resampler->kernel;
    pass->kernel_params[0] = resampler->params[0];
    pass->kernel_params[1] = resampler->params[1];
}

/* Makes it a pass that changes nothing yet. */
void pass_start(Pass *pass, const Video *video);

/* The same, from the visible part of a frame, which `video` describes. */
void pass_start_on(Pass *pass, const AVFrame *frame, const Video *video);

/* The room for steps is kilobytes, so this copies only those in use. */
void pass_assign(Pass *to, const Pass *from);

/* Byte for byte, but for the references to the steps' sources. So two that mean the same may differ. */
bool pass_equals(const Pass *a, const Pass *b);

/* For an interlaced frame: sets `by_field` if the pass would otherwise mix rows of the two fields. */
void pass_keep_fields_apart(Pass *pass);
bool pass_mixes_rows(const Pass *pass, const PassWork *work);

PassWork pass_work(const Pass *pass);
bool pass_only_moves(const PassWork *work);

/* Whether every pixel of a whole picture of this size stays where it is. */
bool pass_keeps_places(const Pass *pass, int width, int height);

/* Whether the output's samples would be those of the whole `picture`. */
bool pass_changes_nothing(const Pass *pass, const GpuPicture *picture);

/* Adds the pass's launches to `plan`, and gets their tables and scratch ready. The context must be current.
 * It may be given made-up addresses, and is not called for every frame: see replay.h. */
int pass_plan(PassRunner *runner, LaunchPlan *plan, const Pass *pass, const GpuPicture *in, const GpuPicture *out);

/* Queues the pass, on a stream that is ready for work. */
int pass_run(PassRunner *runner, GpuStream *stream, const Pass *pass, const GpuPicture *in, const GpuPicture *out);

/* Call it before the stream is closed. */
void pass_runner_free(PassRunner *runner, GpuStream *stream);
