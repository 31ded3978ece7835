/* Describes frames to a user's kernel. */
#pragma once

#include "cuvf_kernel_frame.h"
#include "engine/pass/image.h"
#include "hwctx/stream.h"

/* Fills in the pictures of a frame whose `inputs` is set. */
int describe_pictures(CuvfFrame *frame, const Image *inputs, const Image *output, int level, bool dither, void *log);

/* One picture that is read, beside the `first` input. */
int describe_input(CuvfPicture *picture, const Image *input, const Image *first, const Image *output, int level,
                   void *log);

/* Has a per-pixel function work in tiles, if the described pictures are among its `tiles`. */
void choose_tiles(CuvfFrame *frame, const Image *first, const Image *output, int tiles);

GpuGrid grid_for_pictures(const CuvfFrame *frame, int level, int block_width, int block_height);
