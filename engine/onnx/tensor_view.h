/* Reshaping, transposing and repeating a map only changes how it is seen. The view becomes a piece when a node needs
 * its values, so every spelling of a pixel shuffle, or of a repeat, ends as the same rearrangement. */
#pragma once

#include "lower/piece.h"
#include "tensor.h"

/* Which of a tensor's axes are a map's. Any other has the size 1. */
typedef struct MapAxes {
    int channel, y, x;
} MapAxes;

#define CHANNELS_FIRST ((MapAxes){1, 2, 3})
#define CHANNELS_LAST ((MapAxes){3, 1, 2})

const Tensor *view_of(Job *job, Piece *piece, int rank, MapAxes axes);

/* The piece that has the tensor's values on those axes. The first may return NULL, where the second refuses. */
Piece *view_try_piece(Pieces *pieces, const Tensor *tensor, MapAxes axes);
Piece *view_piece(Pieces *pieces, const Tensor *tensor, MapAxes axes);

/* Axes on which the tensor is a map. */
MapAxes view_axes(Pieces *pieces, const Tensor *tensor);

/* These three take constants too. */
const Tensor *view_transposed(Job *job, const Tensor *tensor, const int *order);
const Tensor *view_expanded(Job *job, const Tensor *tensor, const Shape *shape);
const Tensor *view_tiled(Job *job, const Tensor *tensor, const Shape *repeats);

/* The size that the axis would have in the same view of `other`'s map, or -1 if that is no whole number. */
int64_t view_size_for(Job *job, const Tensor *tensor, int axis, const Tensor *other);
