/* What `cuvf check-kernel` finds out about CUVF_NEEDS, from the PTX of a file. Each gives false after a message. */
#pragma once

#include "engine/user/sizes.h"

/* Gives the line that the file has to be compiled with once more, or an empty one. */
bool needs_find_addition(const char *path, const char *ptx, char line[SIZES_LINE_SIZE]);

/* `ptx` has that line compiled in. */
bool needs_check(const char *path, const char *ptx);
