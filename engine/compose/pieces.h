/* Copies rectangles between pictures of one format, many in a launch. */
#pragma once

#include "engine/pass/move_stage.h"

/* Adds a copy of what starts at (x, y) in `from` to `place` in `to`, after launching the batch if it is full. A chroma
 * sample goes with the first of its pixels, so pieces that adjoin write no sample twice. What either picture
 * lacks at the far edges is left out. */
int pieces_add(MoveParams *batch, GpuStream *stream, const Image *from, int x, int y, const Image *to, Rect place);

/* Only narrows `from` and `to`, which are the two ends, to what that would copy. */
void pieces_cut(Image ends[2], int x, int y, Rect place);

/* Queues the batch and empties it. */
int pieces_launch(MoveParams *batch, GpuStream *stream);
