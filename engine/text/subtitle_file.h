/* Reads a subtitle file, or a track of a media file, into libass. */
#pragma once

#include <ass/ass.h>

#include "plugin/filter.h"

typedef struct SubtitleSource {
    const char *path;
    const char *encoding; /* or NULL for UTF-8 */
    int stream_index;     /* among the subtitle streams, or -1 for the best */
} SubtitleSource;

/* Adds the styles and events to `track`, and attached fonts to its library. `is_ass` tells ASS and SSA from the formats
 * that FFmpeg converts. */
int read_subtitles(const Filter *filter, const SubtitleSource *source, ASS_Track *track, bool *is_ass);
