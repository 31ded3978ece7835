/* What drawtext_cuvf says on each frame: its text option or file, expanded, and perhaps a timecode. */
#pragma once

#include <libavutil/timecode.h>

#include "expansion.h"

enum { EXPAND_NOTHING, EXPAND_NORMALLY, EXPAND_STRFTIME };

typedef struct Wording {
    char *text, *path, *first_timecode; /* these are options, down to `base_time` */
    int mode, reload_interval, wraps_daily;
    AVRational timecode_rate;
    int64_t base_time;

    char *file_text;
    AVTimecode timecode;
} Wording;

/* A failed command leaves an option that was not set as an empty string. */
static inline bool is_given(const char *option)
{
    return option && *option;
}

/* Checks the options, reads the file, and makes a trial expansion. */
int wording_prepare(Wording *wording, const Expansion *expansion);

/* Replaces what the expansion's output holds with the words for a frame, counted from 0. */
int wording_write(Wording *wording, const Expansion *expansion, int64_t index);

void wording_free(Wording *wording);
