/* drawtext_cuvf's %{...} expansions. */
#pragma once

#include <libavutil/bprint.h>

#include "variables.h"

typedef struct Expansion {
    const Filter *filter;
    const TextVariables *variables;
    const AVDictionary *metadata;
    AVBPrint *out;
} Expansion;

/* Appends to `out`. Whether it fails depends on the text alone, so one trial finds every mistake. */
int expand_text(const Expansion *expansion, const char *text);

/* Appends a time since 1970 in the manner of strftime(), where %N or %1N to %6N give the second's fraction. */
void expand_clock(AVBPrint *out, const char *format, int64_t microseconds, bool local);
