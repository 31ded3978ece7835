/* From a user's file to an image that the driver can be given. */
#pragma once

#include "hwctx/jit/bytes.h"
#include "hwctx/jit/user_module.h"
#include "plugin/filter.h"

typedef enum FileKind { FILE_SOURCE, FILE_PTX, FILE_CUBIN, FILE_FATBIN } FileKind;

/* Starts zeroed. */
typedef struct KernelFile {
    const char *path; /* borrowed */
    FileKind kind;
    Bytes contents;
} KernelFile;

/* Reads and checks it, with no GPU. */
int kernel_file_read(KernelFile *file, const Filter *filter, const char *path);

/* Replaces source by its image, from the cache if possible. */
int kernel_file_compile(KernelFile *file, const Filter *filter, GpuTarget target);
