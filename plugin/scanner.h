/* Finds our filters in a graph string. Syntax errors are left for the stock parser to report. */
#pragma once

#include <libavutil/bprint.h>

#include "descriptor.h"

typedef struct Mention {
    const Descriptor *descriptor;
    int ordinal;     /* among all of the string's filters */
    char *name;      /* as written, with any @instance */
    char *arguments; /* unquoted once, or NULL */
    size_t begin;    /* offsets in the string: of the name, */
    size_t name_end; /* just past it, */
    size_t end;      /* and just past the arguments */
} Mention;

typedef struct Scan {
    Mention *mentions;
    int count;
    bool takes_all;
} Scan;

/* Call scan_free() whatever these return. The second mentions stock filters too, and gives none a descriptor. */
int scan_graph(const char *text, Scan *scan);
int scan_every_filter(const char *text, Scan *scan);
void scan_free(Scan *scan);

/* Copies `text` with each mention replaced by what `write` appends. Free the result with av_free(). */
int scan_rewrite(const char *text, const Scan *scan, int (*write)(AVBPrint *out, const char *text, const Mention *),
                 char **rewritten);
