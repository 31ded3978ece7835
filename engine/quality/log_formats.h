/* libvmaf's logs. */
#pragma once

#include <stdio.h>

#include "results.h"

typedef enum LogFormat { LOG_XML, LOG_JSON, LOG_CSV, LOG_SUBTITLES } LogFormat;

/* The caller checks the file for errors. */
void log_print(FILE *file, const Results *results, LogFormat format);
