/* hqdn3d's recursion: its tables, the picture that it remembers, and its launches. */
#pragma once

#include "hwctx/memory.h"

typedef struct Strengths {
    double spatial[2], temporal[2]; /* for luma and chroma; 0 does nothing */
} Strengths;

/* Starts zeroed. */
typedef struct Recursion {
    GpuBuffer tables, widened;
    Strengths tabled; /* what the tables were made for, with `is_fine` */
    bool is_fine;
} Recursion;

typedef struct RecursionFrame {
    GpuPicture in, out; /* aligned to DETAIL_ALIGNMENT */
    Strengths strengths;
    bool is_rgb;    /* so every colour takes luma's strengths */
    bool starts;    /* forgets earlier frames, as it must where their size or format was another */
    bool is_hidden; /* the result is remembered, but the output is a copy of the input */
} RecursionFrame;

/* Queues the work. */
int recursion_run(Recursion *recursion, GpuStream *stream, const RecursionFrame *frame);

/* Call it before the stream is closed. */
void recursion_free(Recursion *recursion, GpuStream *stream);
