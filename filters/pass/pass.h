/* A pass: one walk over a picture, as a plain description.
 *
 *     read (crop, resample, unpack) -> colour steps -> write (dither, pack)
 *
 * Filters fill one in and never launch anything. Differences of format, size, matrix, range and siting between `in`
 * and `out` need no steps: the pass makes up for them.
 */
#pragma once

#include "colour_steps.h"
#include "plane_stage.h"
#include "video.h"

typedef struct Pass {
    Video in, out;
    int left, top;         /* where `in` starts in its picture */
    int out_left, out_top; /* likewise for `out`, on a chroma boundary; the rest of that picture is left alone */
    ResampleKernel kernel;
    bool by_field;
    bool dither; /* allowed; it is used where depth falls or there are steps */
    ColourSteps steps;
} Pass;

/* The tables and scratch that passes on one stream keep from frame to frame. Starts zeroed. */
typedef struct PassRunner {
    PlaneStage fields[2];
    ColourProgram program;
    GpuScratch scratch;
} PassRunner;

/* A pass that changes nothing yet. */
Pass pass_copying(const Video *video);

void pass_add_step(Pass *pass, ColourStep step);

/* Whether the output's samples would be those of the whole `picture`. */
bool pass_changes_nothing(const Pass *pass, const GpuPicture *picture);

/* Queues the pass, between gpu_begin() and gpu_end(). */
int pass_run(PassRunner *runner, GpuStream *stream, const Pass *pass, const GpuPicture *in, const GpuPicture *out);

/* Call it before the stream is closed. */
void pass_runner_free(PassRunner *runner, GpuStream *stream);
