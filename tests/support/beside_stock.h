/* Holding one twin against its stock filter. */
#pragma once

#include "graph.h"

/* filtered_from() under --auto. Fails if anything stays on the CPU. */
AVFrame *filtered_by_twins(const char *description, AVFrame *const *inputs);

/* Checks that the twins' samples are within `tolerance` of stock's, but for `margin` pixels on each side. */
void check_beside_stock(const char *description, AVFrame *const *inputs, int tolerance, int margin);

/* The first frame of footage(0), at a size that the emulator is quick with. */
AVFrame *small_footage(const char *format);
