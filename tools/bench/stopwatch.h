/* Times what is queued on a stream, between two GPU events. The context must be current. */
#pragma once

#include "hwctx/stream.h"

typedef struct Stopwatch {
    CUevent start, end;
} Stopwatch;

/* A zeroed one can be closed, also after this has failed. */
int stopwatch_open(Stopwatch *watch);
void stopwatch_close(Stopwatch *watch);

int stopwatch_start(const Stopwatch *watch, CUstream stream);

/* Waits for the stream's work. Gives the microseconds since the start, or NaN. */
double stopwatch_stop(const Stopwatch *watch, CUstream stream);
