/* What drawtext_cuvf says on each frame: its text option or file, expanded, and perhaps a timecode. */
#pragma once

#include <libavutil/timecode.h>

#include "expansion.h"

enum { EXPAND_NOTHING, EXPAND_NORMALLY, EXPAND_STRFTIME };

typedef struct TextSource {
    char *text, *path, *first_timecode; /* these are options, down to `base_time` */
    int mode, reload_interval, wraps_daily;
    AVRational timecode_rate;
    int64_t base_time;

    char *file_text;
    AVTimecode timecode;
} TextSource;

/* A failed command leaves an option that was not set as an empty string. */
static inline bool is_given(const char *option)
{
    return option && *option;
}

/* Checks the options, reads the file, and makes a trial expansion. */
int text_source_prepare(TextSource *source, const Expansion *expansion);

/* Replaces what the expansion's output holds with the words for a frame, counted from 0. */
int text_source_write(TextSource *source, const Expansion *expansion, int64_t index);

void text_source_free(TextSource *source);
