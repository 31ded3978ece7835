/* The contents of files. */
#pragma once

#include <stddef.h>

/* Starts zeroed. A zero byte follows the data. */
typedef struct Bytes {
    char *data;
    size_t size;
} Bytes;

/* These return 0 or an AVERROR, and log nothing. */
int bytes_allocate(Bytes *bytes, size_t size);

/* Takes only regular files, of up to 256 MiB. */
int bytes_read(Bytes *bytes, const char *path);

/* Writes all of the data to an open file. */
int bytes_write(int file, const void *data, size_t size);

void bytes_free(Bytes *bytes);
