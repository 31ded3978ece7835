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
    Bytes contents, compiled;
} KernelFile;

/* Reads and checks it, with no GPU. */
int kernel_file_read(KernelFile *file, const Filter *filter, const char *path);

/* Gives source an image, from the cache if possible. `addition` is a line that goes after it. */
int kernel_file_compile(KernelFile *file, const Filter *filter, GpuTarget target, const char *addition);

static inline const Bytes *kernel_file_image(const KernelFile *file)
{
    return file->kind == FILE_SOURCE ? &file->compiled : &file->contents;
}

void kernel_file_free(KernelFile *file);
