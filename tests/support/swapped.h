/* Stock filters against the twins that --auto swaps in. */
#pragma once

#include "footage.h"

/* As filtered_frames(), under --auto. The log is cleared first, and then says what moved. */
Frames *frames_under_auto(const char *description, AVFrame *const *inputs, int stride, int count);

/* The same, where all must move. */
Frames *frames_from_twins(const char *description, AVFrame *const *inputs, int stride, int count);

/* With and without --auto, the graph gives the same times, durations, metadata and log, and samples within `tolerance`.
 * `name` is a filter that has to move. Frames are sent with the timestamps that they have. Returns how many came out.
 */
int check_swapped(const char *name, const char *description, const Frames *inputs, int tolerance);

/* How many of its own buffers a graph holds at most, of `count` that a decoder lends it. */
int surfaces_held(const char *description, int count);

/* The timestamps, with spaces between. */
const char *times_of(const Frames *frames);

#define CHECK_TIMES(frames, expected) \
    (strcmp(times_of(frames), expected) == 0 ? (void)0 : FAIL("the times are %s, not %s", times_of(frames), expected))
