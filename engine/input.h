/* One input of a filter: the frames that wait at it, and their way onto the filter's device. */
#pragma once

#include "backlog.h"
#include "importer.h"
#include "turn.h"

#define TIDY_ALIGNMENT 32

/* Starts zeroed. */
typedef struct Input {
    Backlog backlog;
    bool ended; /* no more will arrive */
    AVRational time_base, frame_rate;
    Importer importer;
    AVBufferRef *fitted; /* the pool for as_stock_fit_input() */
    AVBufferRef *copies; /* the pool for input_tidy(), where that is not the output's */

    /* The pairing takes frames from the backlog to here. */
    AVFrame *current;
    bool is_parked; /* this and the next: see WaitingFrame */
    AVBufferRef *home;
    Video tags;    /* a twin's: that frame as it came */
    bool disabled; /* enable= as it stood when that frame arrived */
    int rank;      /* by time: the inputs of the highest rank set the times of the output; 0 once it has run dry */
    int64_t time;  /* by time: of `current`, on the common clock */
    bool begun, dropped;
} Input;

enum AVPixelFormat link_sample_format(const LinkInfo *link);

/* In configure: what an input's frames will be once imported. Links know only some of the tags. */
Video input_video(const LinkInfo *link);

/* The oldest frame that waits, or NULL. */
const AVFrame *input_peek(const Input *input);
size_t input_waiting(const Input *input);

/* Makes that the current one. */
void input_step(Input *input);

/* Frees all its frames. */
void input_clear(Input *input);

/* Checks a frame and makes it a CUDA frame on the filter's device. It is freed on failure. */
int input_import(GpuFilter *gpu, int index, AVFrame **frame);

/* Makes the current frame what the filter needs, by a copy if it must. One that `is_held` cannot be a decoder's
 * surface: NVDEC has only a few, and fails once they are all taken. */
int input_tidy(GpuFilter *gpu, int index, bool is_held);

void input_free(Input *input);
