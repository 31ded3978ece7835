/* Numbers are read and written with a decimal point, whatever the program's locale. */
#pragma once

#include <locale.h>

#include "filter.h"

/* To the end of the block, on this thread. It covers FFmpeg's parsers too, which follow the locale. `type` is that of
 * the filter at work, or NULL. */
#define USE_DECIMAL_POINTS(type) \
    __attribute__((cleanup(decimal_points_end), unused)) const locale_t programs_locale = decimal_points_begin(type)

/* Returns the locale to go back to, or none. */
locale_t decimal_points_begin(const FilterType *type);

void decimal_points_end(const locale_t *previous);
