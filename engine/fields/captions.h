/* A/53 closed captions, in filters that change the number of frames. Every triplet goes out once, in its order. */
#pragma once

#include <stdbool.h>

#include <libavutil/fifo.h>
#include <libavutil/frame.h>

/* The two standards are streams of their own, and a frame carries CEA-608's triplets first. */
enum { CEA_608, CEA_708, STANDARD_COUNT };

/* For one of two frames that are made of one: keeps the first (0) or second (1) half of its captions. */
int captions_keep_half(AVFrame *frame, int half);

/* For fewer frames than came in. A frame has room for only so many triplets, so the rest wait for the next. */
typedef struct CaptionQueue {
    AVFifo *waiting[STANDARD_COUNT];
    bool had_padding; /* since the last frame went out */
} CaptionQueue;

int captions_queue(CaptionQueue *queue, const AVFrame *frame);

/* Replaces the frame's captions. If the input was padded, so are they, to the count that is usual at `rate`. */
int captions_take(CaptionQueue *queue, AVFrame *frame, AVRational rate);

/* Warns of any that never went out. */
void captions_free(CaptionQueue *queue, void *log);
