/* Programs that have FFmpeg built in, where there is nothing to interpose. The launcher shares this. */
#pragma once

#include <stdbool.h>

#define STATIC_FFMPEG_LINE                                                                                  \
    "%s is linked statically, so nothing can be loaded into it. Get a shared FFmpeg: your distribution's, " \
    "jellyfin-ffmpeg, conda-forge's, or a -shared archive from https://github.com/BtbN/FFmpeg-Builds/releases."

/* Set by `cuvf info`: a program that has FFmpeg describes it and ends, before its main(). */
#define DESCRIBE_VARIABLE "CUVF_DESCRIBE"
#define DESCRIBE_ANY "any" /* even one that has none */

typedef enum BuiltIn { NOTHING_BUILT_IN, FFMPEG_BUILT_IN, CUVF_BUILT_IN } BuiltIn;

BuiltIn built_into(const char *program);

/* ffmpeg, ffprobe or ffplay, with any suffix. */
bool is_tool_name(const char *name);
