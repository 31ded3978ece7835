/* Passes libass's messages on to FFmpeg's log. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>

typedef struct SubtitleLog {
    void *log; /* with NULL, messages are dropped */
    bool warned_of_character;
} SubtitleLog;

/* For ass_set_message_cb(). */
void log_from_libass(int level, const char *format, va_list arguments, void *subtitle_log);
