/* Which FFmpeg a program runs on. */
#pragma once

#include <limits.h>
#include <stdbool.h>

typedef struct Program {
    char path[PATH_MAX];
    bool is_static;     /* it has no loader, or has libavfilter built in */
    bool has_cuvf;      /* built in */
    int avfilter_major; /* 0 for a script, or a program that loads FFmpeg later or never */
} Program;

/* Looks `name` up as the shell would. False if there is no such program. */
bool program_inspect(const char *name, Program *program);
