/* Each copy of libavfilter that has been called, with the part that serves it. */
#pragma once

#include <limits.h>

#include "objects.h"
#include "part.h"

typedef struct Host {
    PartHost for_part;
    struct Host *next;
    Object avfilter;
    void *scope;
    void *containers; /* libavformat, where libavfilter does not need it */
    int major;
    void *part; /* NULL if there is a problem */
    char part_path[PATH_MAX], folder[PATH_MAX], problem[2 * PATH_MAX];
} Host;

/* From now on, problems are not printed. */
void hosts_stay_silent(void);

/* Opens the part on the first call, and prints the problem if there is one. NULL if out of memory. */
const Host *host_of(Object avfilter);
