/* The frames that wait at one input of a filter with several. */
#pragma once

#include <libavutil/fifo.h>

#include "plugin/filter.h"

typedef struct QueuedFrame {
    AVFrame *frame;
    bool disabled; /* enable= is evaluated on arrival */
} QueuedFrame;

/* Starts zeroed. */
typedef struct InputQueue {
    AVFifo *frames;
    bool ended; /* no more will arrive */
} InputQueue;

/* In FilterOps.receive. Takes the frame, also on failure. */
int input_queue_add(InputQueue *queue, const Filter *filter, AVFrame *frame);

/* The oldest frame, borrowed or taken; NULL if there is none. */
const AVFrame *input_queue_peek(const InputQueue *queue);
QueuedFrame input_queue_take(InputQueue *queue);

/* Whether it is empty but has not ended. */
bool input_queue_is_starved(const InputQueue *queue);

/* Frees the frames. The queue can be used again. */
void input_queue_clear(InputQueue *queue);

/* When a frame with this timestamp and duration ends, on a link with this time base and rate. */
int64_t end_of_frame(int64_t pts, int64_t duration, AVRational time_base, AVRational frame_rate);
