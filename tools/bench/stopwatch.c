#include "stopwatch.h"

#include <math.h>

int stopwatch_open(Stopwatch *watch)
{
    const int status = DRIVER_CALL(NULL, cuEventCreate, &watch->start, 0);
    return status < 0 ? status : DRIVER_CALL(NULL, cuEventCreate, &watch->end, 0);
}

void stopwatch_close(Stopwatch *watch)
{
    gpu_event_free(&watch->start);
    gpu_event_free(&watch->end);
}

int stopwatch_start(const Stopwatch *watch, CUstream stream)
{
    return DRIVER_CALL(NULL, cuEventRecord, watch->start, stream);
}

double stopwatch_stop(const Stopwatch *watch, CUstream stream)
{
    float milliseconds;
    if (DRIVER_CALL(NULL, cuEventRecord, watch->end, stream) < 0 ||
        DRIVER_CALL(NULL, cuEventSynchronize, watch->end) < 0 ||
        DRIVER_CALL(NULL, cuEventElapsedTime, &milliseconds, watch->start, watch->end) < 0)
        return NAN;
    return milliseconds * 1e3;
}
