/* CUDA source that is to be compiled. */
#pragma once

typedef struct Source {
    const char *path;
    const char *folder; /* where its own headers are */
    const char *text;
} Source;
