/* cuvf: CUDA video filters for stock FFmpeg.
 *
 * Link libcuvf ahead of libavfilter (pkg-config --libs cuvf) and its filters' names work in graph strings and in
 * avfilter_get_by_name(). No call is needed for that. Every function here may be called from any thread.
 */
#ifndef CUVF_H
#define CUVF_H

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CUVF_API __attribute__((visibility("default")))

/* The library's version, as "MAJOR.MINOR.PATCH". */
CUVF_API const char *cuvf_version(void);

/* NULL if the filters are available. Otherwise one line on why this build does not fit the running FFmpeg, and what to
 * do; the string is static. This does not look for a GPU. */
CUVF_API const char *cuvf_problem(void);

/* Describes this build, FFmpeg, the driver, its GPUs and the filters, for a bug report. The wording may change. */
CUVF_API void cuvf_print_info(FILE *out);

#ifdef __cplusplus
}
#endif

#endif
