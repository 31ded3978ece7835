/* The options that a filter was given, as text that another filter can take. */
#pragma once

#include <libavfilter/avfilter.h>

#include "plugin/filter.h"

/* Adds each option of `stock` that is not at its default. Choices go by name: one that `twin` knows, if any. */
int settings_read(const AVFilterContext *stock, const FilterType *twin, AVDictionary **settings);

/* NULL if it is not set. */
const char *setting(const AVDictionary *settings, const char *name);

/* `names` are joined by commas. */
void settings_drop(AVDictionary **settings, const char *names);

/* Sets `to`, unless `from` is unset, and drops `from`. */
int settings_rename(AVDictionary **settings, const char *from, const char *to);
