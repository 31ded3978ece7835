/* A colour option, coded for a video once rather than for each frame. */
#pragma once

#include "engine/pass/paint.h"

/* Starts zeroed. */
typedef struct Ink {
    Video video;
    uint8_t rgba[4];
    Paint paint;
} Ink;

/* Works `paint` out again if the colour or the video has changed. */
int ink_update(Ink *ink, const uint8_t rgba[4], const Video *video, void *log);

/* The colour as the frame holds it: times its alpha, if the frame is premultiplied. */
void colour_for_frame(const uint8_t rgba[4], const AVFrame *frame, uint8_t colour[4]);

/* The 8-bit BT.601 codes that stock drawbox and chromakey make of a colour, whatever the video's tags say. */
void stock_yuv_of(const uint8_t rgb[3], enum AVColorRange range, int yuv[3]);
