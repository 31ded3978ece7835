#pragma once

#include "plugin/filter.h"

/* Replaces `*text` with a file's contents as UTF-8, less a byte order mark and one final line end. The file is UTF-8,
 * or UTF-16 with that mark. */
int read_text_file(const Filter *filter, const char *path, int limit_mib, char **text);

bool is_utf8(const char *text);
