#include "subtitle_log.h"

#include <stdio.h>
#include <stdlib.h>

#include <libavutil/avstring.h>
#include <libavutil/log.h>

void log_from_libass(int level, const char *format, va_list arguments, void *subtitle_log)
{
    SubtitleLog *state = subtitle_log;
    const int severity = level <= 3 ? AV_LOG_WARNING : level <= 5 ? AV_LOG_VERBOSE : AV_LOG_DEBUG;
    if (!state->log || (severity == AV_LOG_DEBUG && av_log_get_level() < severity))
        return;
    char line[512];
    const char *code;
    vsnprintf(line, sizeof(line), format, arguments);
    if (av_strstart(line, "fontselect: failed to find any fallback with glyph 0x", &code)) {
        av_log(state->log, state->warned_of_character ? AV_LOG_VERBOSE : AV_LOG_WARNING,
               "No font has the character U+%04lX, so a box is drawn: install a font for this script, or set "
               "fontsdir.\n",
               strtoul(code, NULL, 16));
        state->warned_of_character = true;
    } else {
        av_log(state->log, severity, "%s\n", line);
    }
}
