/* A table of what was measured and done, with a line for each frame. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "path.h"

/* Starts zeroed. Without a path nothing is written. */
typedef struct PathLog {
    char *path;
    FILE *file;
} PathLog;

int path_log_open(PathLog *log, void *errors);

/* `arrival` is the step from the frame before, and `view` takes the output to the input. */
int path_log_add(PathLog *log, int64_t frame, CameraStep arrival, Similarity view, double aspect, void *errors);

void path_log_close(PathLog *log);
