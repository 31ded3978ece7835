/* Counts the driver calls that a running filter should not make, on a GPU as on the emulator. */
#pragma once

typedef struct CallCounts {
    long set_ups; /* allocations, loads and the like; the emulator also sees those of FFmpeg's pools */
    long waits;
} CallCounts;

/* Counting starts with the first call. */
CallCounts call_counts(void);
