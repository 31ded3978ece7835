/* The launcher's flags, and the variables through which they and the loader reach a program. */
#pragma once

#include <stdbool.h>

enum { FLAG_AUTO = 1, FLAG_NVDEC = 2, FLAG_EMULATE = 4, FLAG_STATS = 8 };

#define MAX_LIBRARIES 64

typedef struct Flags {
    unsigned bits;
    const char *libraries[MAX_LIBRARIES]; /* as --load named them */
    int library_count;
} Flags;

/* By the number of their bit, and ending with NULL. */
extern const char *const flag_names[];

/* False, after a message, if the program should not be run. */
bool apply_flags(const Flags *flags);

/* Gives the full path of a library for --load, in PATH_MAX bytes. False, after a message, if it cannot be loaded. */
bool find_library(const char *name, char *path);

/* Returns NULL, or why the loader cannot be preloaded. */
const char *preload_loader(void);
