/* swscale's flags, of which only the kernel matters here. */
#pragma once

#include "plugin/filter.h"
#include "video/resampler.h"

#define NO_KERNEL (-1)

/* Reads flags, which may be NULL. `kernel` is one that was chosen otherwise, or NO_KERNEL; it becomes theirs, if they
 * name one. */
int swscale_flags_read(const Filter *filter, const char *flags, int *kernel);
