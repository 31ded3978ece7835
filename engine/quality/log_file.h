/* A log is tried before any work, to know that it can be written, and is made or emptied only at the end. */
#pragma once

#include "log_formats.h"

/* Starts zeroed. */
typedef struct LogFile {
    char *path; /* an option's; with NULL there is no log */
    int format;
    FILE *file; /* only one that was there before, which may be a pipe */
    bool is_due;
} LogFile;

/* All log why they fail. The last two close the file. */
int log_file_open(LogFile *log, const Filter *filter);
int log_file_write(LogFile *log, const Filter *filter, const Results *results);
/* For a job without scores: empties the log of an earlier job. */
int log_file_clear(LogFile *log, const Filter *filter);

/* Leaves things as they were, unless it has been written. */
void log_file_abandon(LogFile *log);
