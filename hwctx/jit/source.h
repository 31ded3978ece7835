/* CUDA source that is to be compiled. */
#pragma once

typedef struct Source {
    const char *path;
    const char *folder; /* where its own headers are */
    const char *text;
} Source;

/* The format of what is compiled: a file's text, and a line of ours or an empty one. */
#define SOURCE_WITH_ADDITION "%s\n\n%s\n"
