/* Numbers as the stock filters write them into metadata and logs. */
#pragma once

#include "plugin/filter.h"

/* It is returned by value, so it can be used within one expression: time_text(...).text. */
typedef struct TimeText {
    char text[48];
} TimeText;

/* In seconds, as FFmpeg 9.0 has it. Older versions keep only six digits, which is a tenth of a second after 3 hours. */
TimeText time_text(int64_t time, AVRational time_base);

/* The same for a detector. A twin prints as the running FFmpeg does, and its lines have that filter's prefix. */
TimeText detector_time(const void *filter, int64_t time, AVRational time_base);
void *detector_log(const void *filter);

/* Sets the value that printf's "%.*f" would give, for up to 6 decimals. A frame's worth of printf takes longer than
 * measuring the frame. */
int set_number(AVFrame *frame, const char *key, double value, int decimals);
