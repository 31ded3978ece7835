/* Porter and Duff's "over", with the rules of docs/filters/compose.md for colours and chroma. */
#pragma once

#include "planes.h"

typedef struct Placing {
    int x, y;
    double opacity;
    bool premultiplied;
} Placing;

/* The overlay is SDR with BT.709 primaries, unless it is tagged as the main picture is. */
AVFrame *reference_overlay(const AVFrame *main, const AVFrame *overlay, Placing placing);

/* A PixelFunction from BT.709 signals to those of `frame`, which has BT.2020 primaries. */
void reference_graphics(const void *frame, double rgb[3]);
