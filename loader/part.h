/* What the loader and a part agree on. A part is all of cuvf's host code, built for one major of libavfilter. It is
 * linked with no FFmpeg, and takes each function from the one that the process has. */
#pragma once

#define PART_FILE "libcuvf-avfilter-%d.so"

typedef struct PartHost {
    /* A function of this FFmpeg, or of a library that it has loaded; NULL if there is none. */
    void *(*find)(const struct PartHost *host, const char *name);
    const char *folder;    /* of the part */
    const void *in_loader; /* any address in the loader */
} PartHost;

/* Returns NULL, or why the part cannot serve this FFmpeg. Only cuvf_version() may be called before it. */
__attribute__((visibility("default"))) const char *cuvf_part_start(const PartHost *host);
