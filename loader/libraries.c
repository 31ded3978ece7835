#include "libraries.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Library avfilter_library = {"avfilter", "LIBAVFILTER_", "avfilter_license", 0};
const Library avformat_library = {"avformat", "LIBAVFORMAT_", "avformat_license", 51};
const Library avcodec_library = {"avcodec", "LIBAVCODEC_", "avcodec_license", 51};
const Library avutil_library = {"avutil", "LIBAVUTIL_", "avutil_license", 49};

int major_from(void *version_function)
{
    unsigned (*version)(void);
    *(void **)&version = version_function;
    return version ? (int)(version() >> 16) : 0;
}

void *library_open(const Library *library, int avfilter_major, Object neighbour)
{
    char file[64];
    snprintf(file, sizeof(file), "lib%s.so.%d", library->name, avfilter_major + library->major_offset);
    return open_beside(neighbour, file);
}

/* The dynamic linker prefers a global copy to the caller's own, unless it came too late. The return address of a tail
 * call is not in the caller, so that is only a hint. */
static Object find_loaded(const char *name, const char *version, Object caller)
{
    Object global = object_at(symbol_in(RTLD_NEXT, name, version));
    Object own =
        is_program(caller) || came_with_program(global) ? NULL : object_at(symbol_below(caller, name, version));
    if (global && !is_cuvf(global) && (!own || loaded_before(global, caller)))
        return global;
    return own ? own : object_at(symbol_anywhere(name, version));
}

/* A linker leaves FFmpeg out of a program that calls only what libcuvf exports. */
static Object open_missing(const Symbol *symbol)
{
    const Library *library = symbol->library;
    void *util_version = symbol_anywhere("avutil_version", NULL);
    int wanted = util_version ? major_from(util_version) - avutil_library.major_offset : 0;
    if (symbol->version)
        wanted = (int)strtol(symbol->version + strlen(library->version_name), NULL, 10) - library->major_offset;
    void *scope = NULL;
    for (int major = wanted ? wanted : NEWEST_MAJOR; !scope && major >= (wanted ? wanted : OLDEST_MAJOR); major--)
        scope = library_open(library, major, object_at(util_version));
    return scope ? object_at(symbol_in(scope, library->marker, NULL)) : NULL;
}

Object library_for(const Symbol *symbol, Object caller)
{
    Object copy = find_loaded(symbol->library->marker, symbol->version, caller);
    /* A library that has FFmpeg built in may export only a few of its functions. */
    if (!copy)
        copy = find_loaded(symbol->name, symbol->version, caller);
    return copy ? copy : open_missing(symbol);
}

void *library_scope(const Library *library, Object copy)
{
    const bool is_next = object_at(symbol_in(RTLD_NEXT, library->marker, NULL)) == copy;
    void *own = is_next && came_with_program(copy) ? NULL : object_scope(copy);
    return is_next ? RTLD_NEXT : own;
}
