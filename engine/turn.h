/* A turn: the input frames of one moment, and the outputs that a filter makes of them.
 *
 * A filter asks for what it will write or measure, and then queues its work on its stream. The asking gets the stream
 * ready. When the callback returns, the loop fences the stream, sends the outputs and lets the inputs go.
 */
#pragma once

#include "engine/pass/pass.h"
#include "hwctx/readback.h"
#include "plugin/filter.h"

#define TURN_MAX_OUTPUTS 2 /* in one round */

typedef struct GpuFilter GpuFilter;

typedef struct Turn {
    GpuFilter *gpu;
    AVFrame **inputs;      /* borrowed, and on the filter's device; the pairing says which may be NULL */
    int64_t pts, duration; /* outputs start with these */
    int64_t number;        /* of the first input's frame, from 0 */
    int64_t serial;        /* of the turn, from 0 */
    int64_t place;         /* the same within its run, which is a stretch of frames of one size and format */
    Video tags;            /* a twin's: those of the stock frame, which its outputs get unless it changes them here */
    bool disabled;         /* by enable= */
    bool rescued;          /* the graph is about to be freed, so the turn cannot wait for later frames */

    /* For more outputs than fit, `process` sets `again` first. It is then called for a further round once this one's
     * outputs have gone. That needs a depth of 1. */
    int round;
    bool again;

    AVFrame *outputs[TURN_MAX_OUTPUTS];
    int output_count;
    int destination; /* which of the filter's outputs they go to */
    Readback results;

    uint64_t owned; /* the loop's: a bit for each input frame that the turn has to free */
    bool awaited;
} Turn;

/* The turn so many before (negative) or after this one, or NULL past the ends of the run. */
Turn *turn_neighbour(const Turn *turn, int distance);

/* The same, where the run's first and last turns repeat. */
Turn *turn_nearest(const Turn *turn, int distance);

/* Whether enable= is true and every input has a frame. */
bool turn_is_complete(const Turn *turn);

/* Ask before setting `again`, where rounds have no bound. A rescued turn gets only a few, since the job may be over. */
bool turn_may_go_on(const Turn *turn);

/* The timestamp of the next turn. After the last it is the input's end, or else what the frame's duration suggests. */
int64_t turn_next_time(const Turn *turn);

/* Adds an output from the filter's pool, with the side data of `like` and the size and tags of `video`. */
int turn_new_output(Turn *turn, const AVFrame *like, const Video *video, AVFrame **output);

/* The same, filled by a pass from `from`. */
int turn_convert(Turn *turn, const AVFrame *from, Pass *pass, AVFrame **output);

/* Adds a copy of the first input's frame, converted to `video`. */
int turn_pass_on_as(Turn *turn, const Video *video, bool dither);

/* With OUTPUT_LIKE_INPUT, these add an input frame as an output: itself where it can be, and otherwise a copy without
 * crop fields. A decoder's surface is always copied, since an encoder might hold it. The first does not get the stream
 * ready. The second gives a frame that may be drawn on. */
int turn_pass_on(Turn *turn, int input, AVFrame **output);
int turn_draw_on(Turn *turn, AVFrame **output);

/* Adds the output of a pass over the turn's frame, fused with its neighbours' where it can be. */
int turn_run_pass(Turn *turn, Pass *pass, AVFrame **output);

/* Adds a frame that the filter made itself. */
void turn_add_output(Turn *turn, AVFrame *frame);

/* Not while work that writes them is being queued. */
void turn_drop_outputs(Turn *turn);

/* Gets the stream ready to write to a frame that goes out in a later turn. */
int turn_prepare_to_write(Turn *turn);

/* Asks for work whose results come back to the host, in `results` or in a software output. The loop waits for them
 * before `collect`. */
int turn_measure(Turn *turn);

/* Waits for them now. */
int turn_wait(Turn *turn);

/* The rest are the engine's own. This one queues a copy of a frame's visible part. The caller frees `*copy`, also after
 * a failure. */
int work_copy(GpuFilter *gpu, AVBufferRef *pool, const AVFrame *frame, AVFrame **copy);
int work_convert(GpuFilter *gpu, AVBufferRef *pool, const AVFrame *frame, const Video *video, AVFrame **copy);

/* Fences whatever was queued since the stream was made ready. `turn` may be NULL if nothing was measured. */
int work_end(GpuFilter *gpu, Turn *turn, int status);
