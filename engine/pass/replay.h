/* Launches that are planned once, and made again for later frames with only the pictures' addresses changed.
 *
 * No stage has to say where its parameters hold addresses. When a job comes a second time, it is also planned for
 * pictures at made-up addresses, and the words that differ are the ones to change.
 */
#pragma once

#include "hwctx/picture.h"
#include "launch_plan.h"

/* A list of launches of any length. */
typedef struct Recording {
    Launch *at;
    int count, room;
} Recording;

/* Moves the plan's launches to the end of the list. */
int recording_take(Recording *recording, LaunchPlan *plan);

typedef struct ReplayJob {
    /* Adds the launches to `recording`, by way of the empty `plan`. It must not touch the pictures' memory, and may
     * queue only what brings tables up to date. */
    int (*plan)(const struct ReplayJob *job, const GpuPicture *pictures, LaunchPlan *plan, Recording *recording);
    const GpuPicture *pictures;
    int picture_count;
    bool repeats; /* apart from the pictures, all that `plan` reads is as it was the last time */
} ReplayJob;

/* Starts zeroed. */
typedef struct Replay {
    enum { REPLAY_EMPTY, REPLAY_SEEN, REPLAY_READY, REPLAY_IMPOSSIBLE } state;
    Recording recording;
    GpuPicture *pictures; /* that the recording was planned for */
    int picture_count;
    struct AddressWord *words;
    int word_count;
} Replay;

/* Queues the job's launches. The context must be current. */
int replay_run(Replay *replay, GpuStream *stream, const ReplayJob *job);

void replay_free(Replay *replay);
