/* Frames that wait at an input without bound, as after a `split` whose other branch comes first. Past the limit of
 * held.h, which all inputs of the process share, they wait in host memory. */
#pragma once

#include <libavutil/fifo.h>

#include "turn.h"

typedef struct WaitingFrame {
    AVFrame *frame;
    bool disabled;     /* by enable=, as that stood when the frame arrived */
    bool is_parked;    /* it was a CUDA frame */
    AVBufferRef *home; /* the pool that it goes back to, if that is one of ours */
    size_t counted;    /* its bytes in the count of what waits on the GPU */
} WaitingFrame;

/* Starts zeroed. */
typedef struct Backlog {
    AVFifo *queue;
    size_t length;         /* this and the next are asked for many times in each turn */
    const AVFrame *oldest; /* or NULL */
    size_t limit;
    bool knows_limit;
} Backlog;

/* Takes the frame, also on failure. */
int backlog_add(Backlog *backlog, GpuFilter *gpu, int input, AVFrame *frame, bool disabled);

size_t backlog_length(const Backlog *backlog);

/* Of the oldest frame, or NULL. */
const AVFrame *backlog_peek(const Backlog *backlog);

/* The caller frees its frame and its home. Both are NULL if nothing waits. */
WaitingFrame backlog_take(Backlog *backlog);

/* It has to be empty. */
void backlog_free(Backlog *backlog);
