/* How the launcher's commands fail. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Says why on one line, and is false. */
#define REFUSE(format, ...) (fprintf(stderr, "cuvf: " format "\n", __VA_ARGS__), false)
