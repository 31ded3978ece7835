/* What the fuzz targets share. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <libavutil/log.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int errors __attribute__((unused));

/* For av_log_set_callback(). Each line is formatted, so that the sanitizers see its arguments. */
static inline void count_errors(void *context, int level, const char *format, va_list arguments)
{
    (void)context;
    char line[512];
    vsnprintf(line, sizeof(line), format, arguments);
    errors += level <= AV_LOG_ERROR;
}
