/* Outputs that are not made from a turn's own frame. */
#pragma once

#include "engine/gpu_filter.h"

/* With OUTPUT_LIKE_INPUT: adds a frame of another turn, with its own timing. It must stay until the callback is over.
 */
int turn_pass_on_held(Turn *turn, const AVFrame *frame, AVFrame **output);

/* Adds an output like the turn's frame. A twin's has only its link's properties, as a stock filter's new buffer has. */
int turn_new_bare_output(Turn *turn, AVFrame **output);

/* The same with another size. */
int turn_new_bare_output_of(Turn *turn, const Video *wanted, AVFrame **output);

/* Queues the painting of part of a frame in the colour of an option. */
int paint_frame(GpuFilter *gpu, const AVFrame *frame, Rect rect, const uint8_t rgba[4]);

/* For a filter that makes one output of a batch of turns, and sets `later` to 1 in init. A turn then waits for the
 * next, to learn whether it is the last. This spares the one that completes a batch, so that the output is not late. */
static inline void expect_end_of_batch(GpuFilter *gpu, bool with_next_turn)
{
    gpu->later = !with_next_turn;
}

/* Whether a batch that is not complete has to go out now. Stock filters give none as their graph is freed. */
static inline bool cuts_batch_short(const Turn *turn)
{
    return !turn_neighbour(turn, 1) && !(turn->rescued && turn->gpu->filter.as_stock);
}
