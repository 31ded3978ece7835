/* The base of temporal detail filters. It copies each frame into a ring of its own, so it holds no decoder surface. */
#pragma once

#include "detail_filter.h"

#define WINDOW_MAX_FRAMES (2 * WINDOW_MAX_RADIUS + 1)

typedef struct WindowSlot {
    AVFrame *properties; /* until the frame is sent; it has no samples */
    Video video;
    bool disabled;
} WindowSlot;

/* The head of the filter's state. */
typedef struct WindowFilter {
    DetailFilter detail;
    int size; /* odd; set by init */
    WindowSlot slots[WINDOW_MAX_FRAMES];
    GpuPicture first_slot;
    int64_t slot_bytes;
    int64_t received, sent; /* since the ring was laid out */
} WindowFilter;

/* For DETAIL_FILTER(). */
#define WINDOW_OPS .uninit = window_uninit, .receive = window_receive, .request = window_request

void window_uninit(Filter *filter);
int window_receive(Filter *filter, int input, AVFrame *frame);
int window_request(Filter *filter);
