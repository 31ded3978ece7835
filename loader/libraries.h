/* FFmpeg's libraries, of which a process may have several copies, under any file names. */
#pragma once

#include "objects.h"

#define OLDEST_MAJOR 8
#define NEWEST_MAJOR 12

typedef struct Library {
    const char *name;         /* as in libNAME.so */
    const char *version_name; /* of its symbols, before the major */
    const char *marker;       /* a function of its own that nobody interposes */
    int major_offset;         /* its major less that of libavfilter */
} Library;

extern const Library avfilter_library, avformat_library, avcodec_library, avutil_library;

/* What an interposed symbol stands for. */
typedef struct Symbol {
    const Library *library;
    const char *name;
    const char *version; /* NULL for a caller that names none, or was linked with -lcuvf */
} Symbol;

/* The copy that `caller` would reach without cuvf. If the process has none, the system's is opened. May be NULL. */
Object library_for(const Symbol *symbol, Object caller);

/* Where to look up a copy's functions, so that other preloaded libraries keep their turn. */
void *library_scope(const Library *library, Object copy);

/* Opens the library that goes with a major of libavfilter. Returns its scope, or NULL. */
void *library_open(const Library *library, int avfilter_major, Object neighbour);

/* From a function such as avfilter_version(), or 0 for NULL. */
int major_from(void *version_function);
