/* The filters that cuvf adds to libavfilter's own. */
#pragma once

#include "descriptor.h"

/* Runs the self-check, once. Returns NULL, or why no filters are offered. */
const char *registry_problem(void);

/* NULL for a name that is not ours, or when no filters are offered. Only our own names start the self-check. */
const Descriptor *registry_find_quietly(const char *name);

/* The same for a name that the user wrote: it also logs why a filter was left out of this build. */
const Descriptor *registry_find(const char *name);

/* NULL past the end. */
const Descriptor *registry_at(size_t index);

/* Adds a filter to the built-in ones. `type` must outlive every graph. It does not start the trial graph. */
int registry_add(const FilterType *type);
