/* The functions of FFmpeg that the loader exports.
 *
 * Each is there once for every major, under FFmpeg's own symbol version. So the dynamic linker tells which major a
 * caller was linked with, and leaves alone whoever means another function of that name. loader/meson.build lists the
 * versions. */
#include <stddef.h>

#include "plugin/interposed.h"
#include "routes.h"

#define ENTRY(library, name, suffix, version, exported)                                                   \
    __attribute__((visibility("default"))) Call entry_##name##suffix;                                     \
    intptr_t entry_##name##suffix(intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f) \
    {                                                                                                     \
        static Entry entry = {{&library##_library, #name, version}};                                      \
        return route(&entry, __builtin_return_address(0))(a, b, c, d, e, f);                              \
    }                                                                                                     \
    __asm__(".symver entry_" #name #suffix "," #name exported);

#define MAJOR(library, prefix, name, major) ENTRY(library, name, _##major, #prefix "_" #major, "@" #prefix "_" #major)
#define MAJORS(library, prefix, name, a, b, c, d, e) \
    MAJOR(library, prefix, name, a)                  \
    MAJOR(library, prefix, name, b)                  \
    MAJOR(library, prefix, name, c) MAJOR(library, prefix, name, d) MAJOR(library, prefix, name, e)

/* The default version is what -lcuvf binds to, so that a linker keeps the library in a program that only parses graphs.
 */
#define FILTER_ENTRIES(name) \
    MAJORS(avfilter, LIBAVFILTER, name, 8, 9, 10, 11, 12) ENTRY(avfilter, name, _any, NULL, "@@CUVF_1")
#define FORMAT_ENTRIES(name) MAJORS(avformat, LIBAVFORMAT, name, 59, 60, 61, 62, 63)
#define CODEC_ENTRIES(name) MAJORS(avcodec, LIBAVCODEC, name, 59, 60, 61, 62, 63)
#define UTIL_ENTRIES(name) MAJORS(avutil, LIBAVUTIL, name, 57, 58, 59, 60, 61)

GRAPH_CALLS(FILTER_ENTRIES)
SEGMENT_CALLS(FILTER_ENTRIES)
FORMAT_CALLS(FORMAT_ENTRIES)
CODEC_CALLS(CODEC_ENTRIES)
CODEC_FLAGS_CALLS(CODEC_ENTRIES)
UTIL_CALLS(UTIL_ENTRIES)

/* Older and later majors are only told why they have no filters. */
#define UNKNOWN_ENTRIES(name)                          \
    MAJORS(avfilter, LIBAVFILTER, name, 3, 4, 5, 6, 7) \
    MAJORS(avfilter, LIBAVFILTER, name, 13, 14, 15, 16, 17) MAJORS(avfilter, LIBAVFILTER, name, 18, 19, 20, 21, 22)
UNKNOWN_ENTRIES(avfilter_get_by_name)
UNKNOWN_ENTRIES(av_filter_iterate)
