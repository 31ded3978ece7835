/* A log is opened before any work, to know that it can be, and emptied only when there are scores for it. */
#pragma once

#include "log_formats.h"

/* Starts zeroed. */
typedef struct LogFile {
    char *path; /* an option's; with NULL there is no log */
    int format;
    FILE *file;
    bool is_new;
} LogFile;

/* Both log why they fail. The second closes the file. */
int log_file_open(LogFile *log, const Filter *filter);
int log_file_write(LogFile *log, const Filter *filter, const Results *results);

/* Leaves things as they were, unless it has been written. */
void log_file_abandon(LogFile *log);
