/* Palettes as they travel between filters: pictures of 256 pixels. */
#pragma once

#include "pixels.h"

#define PALETTE_SIDE 16

/* pairing_to_first, where the second input's first frame also serves the frames that come before it. */
extern const Pairing pairing_with_palette;

/* In configure, for a software output of RGB or of indices. */
void describe_rgb_output(const Filter *filter, LinkInfo *output);

/* A software frame for the filter's output link, or NULL. */
AVFrame *new_palette_frame(const GpuFilter *gpu, const uint32_t colours[PALETTE_COLOURS]);

/* Adds such a frame to a turn, or without one sends it as the stream ends. It takes the frame. */
int put_out_palette(GpuFilter *gpu, Turn *turn, AVFrame *frame);

/* Logs why, if a picture of this size is no palette. */
int check_palette_size(const Filter *filter, int width, int height);

/* Reads the colours of the turn's second input, and waits for them. */
int read_palette(Turn *turn, Pixels *converter, uint32_t colours[PALETTE_COLOURS]);
