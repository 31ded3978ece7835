/* Scripts that run an FFmpeg through the launcher, for applications that take only a program's path. */
#pragma once

#include <stdbool.h>

#include "environment.h"

bool is_shim(const char *path);

/* cuvf make-shims. Returns the exit status. */
int make_shims(const Flags *flags, const char *folder, const char *ffmpeg);
