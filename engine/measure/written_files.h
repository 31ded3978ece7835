/* The files of scores that the ffmpeg tool has written. It builds a new graph when a stream changes, whose filters
 * start those files afresh. */
#pragma once

#include "plugin/filter.h"

void remember_written(const char *path);
bool was_written(const char *path);
void warn_if_replacing(const Filter *filter, const char *path);
