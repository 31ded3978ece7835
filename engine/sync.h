/* Pairs the frames of several inputs by timestamp, as the stock filters do, and asks only for those that it waits for.
 *
 * The state starts with a SyncFilter, the FilterOps include SYNC_OPS, configure calls sync_configure() and uninit
 * ends with sync_uninit(). The filter then only combines sets of frames.
 */
#pragma once

#include "gpu_filter.h"
#include "input_queue.h"

typedef enum SyncRule {
    SYNC_TO_FIRST, /* a set for each frame of the first input, as in overlay and psnr */
    SYNC_TO_ALL,   /* a set for each frame of any input once all have begun, as in hstack; takes only `shortest` */
} SyncRule;

enum { EOF_ACTION_REPEAT, EOF_ACTION_END_ALL, EOF_ACTION_PASS };

typedef struct FrameSet {
    /* Borrowed, and on the filter's device. With SYNC_TO_FIRST all but the first may be NULL: before their input has
     * begun, after it has ended, and while enable= is false. */
    const AVFrame *frames[FILTER_MAX_INPUTS];
    int64_t pts, duration; /* in the output's time base */
    int64_t number;        /* of the first input's frame, from 0 */
    bool disabled;         /* by enable= */
} FrameSet;

/* Sets `*output`, which the caller gives the set's timing and sends, or frees after a failure. A filter that sends
 * frames itself, now or later, leaves it NULL. */
typedef int SyncCombine(void *state, const FrameSet *set, AVFrame **output);

typedef struct SyncInput {
    InputQueue queue;
    AVRational time_base, frame_rate;
    int rank; /* the inputs of the highest rank set the times of the output; 0 once it has run dry */
    AVFrame *frame;
    int64_t time; /* of `frame`, on the common clock */
    bool begun, dropped;
} SyncInput;

typedef struct SyncFilter {
    GpuFilter gpu;
    int eof_action, shortest, repeat_last, nearest; /* the options */
    bool takes_software;       /* set it to get the software frames of all inputs but the first as they come */
    int (*flush)(void *state); /* optional: sends what combine has kept back, before the output ends */

    SyncRule rule;
    SyncCombine *combine;
    SyncInput *inputs;
    AVRational clock, output_time_base;
    int64_t first_count, end;
    bool disabled, finished;
} SyncFilter;

/* Entries of an option table. SYNC_TO_FIRST needs all of SYNC_OPTIONS, in whatever order the twin has them. */
#define SYNC_OPTION(kind, name_, field, value, high, help_, ...)                                             \
    {                                                                                                        \
        .name = (name_), .help = (help_), .offset = offsetof(SyncFilter, field), .type = AV_OPT_TYPE_##kind, \
        .default_val.i64 = (value), .max = (high), .flags = OPTION_FLAGS, __VA_ARGS__                        \
    }
#define SYNC_EOF_ACTION_OPTION                                                                                      \
    SYNC_OPTION(INT, "eof_action", eof_action, EOF_ACTION_REPEAT, EOF_ACTION_PASS, "what to do when an input ends", \
                .unit = "eof_action"),                                                                              \
        CHOICE("eof_action", "repeat", EOF_ACTION_REPEAT), CHOICE("eof_action", "endall", EOF_ACTION_END_ALL),      \
        CHOICE("eof_action", "pass", EOF_ACTION_PASS)
#define SYNC_SHORTEST_OPTION SYNC_OPTION(BOOL, "shortest", shortest, 0, 1, "end with the shortest input")
#define SYNC_REPEATLAST_OPTION \
    SYNC_OPTION(BOOL, "repeatlast", repeat_last, 1, 1, "keep using the last frame of an input that has ended")
#define SYNC_MODE_OPTION                                                                            \
    SYNC_OPTION(INT, "ts_sync_mode", nearest, 0, 1, "which frame goes with one of the first input", \
                .unit = "ts_sync_mode"),                                                            \
        CHOICE("ts_sync_mode", "default", 0), CHOICE("ts_sync_mode", "nearest", 1)
#define SYNC_OPTIONS SYNC_EOF_ACTION_OPTION, SYNC_SHORTEST_OPTION, SYNC_REPEATLAST_OPTION, SYNC_MODE_OPTION

int sync_receive(Filter *filter, int input, AVFrame *frame);
int sync_request(Filter *filter);
#define SYNC_OPS .receive = sync_receive, .request = sync_request

/* First in configure, in place of gpu_filter_open(). Sets the output's time base and frame rate. */
int sync_configure(SyncFilter *sync, const LinkInfo *inputs, LinkInfo *output, SyncRule rule, SyncCombine *combine);

/* In combine: a reference of the caller's own to the first input's frame. It is the only one unless a later set may
 * need the frame again. `set->frames[0]` lasts as long as this reference does. */
int sync_take_first(SyncFilter *sync, AVFrame **frame);

/* A FilterOps.uninit. Free whatever belongs to the stream first. */
void sync_uninit(Filter *filter);
