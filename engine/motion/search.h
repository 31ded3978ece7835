/* The motion search: a field of vectors between the frames of two turns, and a score that tells a cut.
 *
 * It goes from coarse to fine on a pyramid of each frame's brightness. All stays on the GPU, and the host never waits.
 * kernels/motion/motion.h has the layout of the results, and windows.cuh there reads them.
 */
#pragma once

#include "engine/turn.h"
#include "kernels/motion/motion.h"

#define MOTION_MOST_LEVELS 12

typedef struct Pyramid {
    MotionLevel levels[MOTION_MOST_LEVELS]; /* the finest first */
    int64_t turn;                           /* the serial of the one that it shows, plus 1 */
} Pyramid;

/* What was found between a turn's frame and the next. */
typedef struct Motion {
    MotionLevel finest[2];   /* of the earlier and the later frame */
    MotionField fields[2];   /* from the earlier frame to the later, and with `both_ways` back */
    DeviceAddress cut_score; /* a float from 0 to 100 */
    int64_t turn;            /* as in Pyramid */
    int64_t length;          /* in the input's time base */
} Motion;

/* Starts zeroed, but for the first three. */
typedef struct MotionSearch {
    int most_pixels; /* pictures are halved until they have no more, which bounds time and memory */
    bool both_ways;
    bool keeps_three; /* results, rather than only the last; the oldest has lost its earlier level */

    int scale;            /* pixels of the frame in one of the finest level, each way */
    MotionField spare[2]; /* as many and as large as a Motion's, and the caller's to use between searches */

    GpuBuffer memory;
    int width, height, level_count;
    Pyramid pyramids[3];
    Motion results[3];
} MotionSearch;

/* Queues the search from a turn's frame to that of the next, which must exist, unless the result is still kept. The
 * stream has to be ready. A frame's pyramid is kept for the next pair. */
int motion_search(MotionSearch *search, const Turn *turn, const Motion **motion);

/* The result for the turn with this serial, or NULL if it is not kept. */
const Motion *motion_kept(const MotionSearch *search, int64_t serial);

/* Call it before the stream is closed. */
void motion_search_free(MotionSearch *search, GpuStream *stream);

/* A thread for each item. */
static inline GpuGrid motion_grid(int columns, int rows)
{
    return (GpuGrid){blocks_for(columns, MOTION_THREADS_X), blocks_for(rows, MOTION_THREADS_Y), MOTION_THREADS_X,
                     MOTION_THREADS_Y};
}
