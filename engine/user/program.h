/* A user's kernel once it is loaded: its entry, and what its file declares. */
#pragma once

#include "cuvf_kernel_frame.h"
#include "fields.h"
#include "kernel_file.h"
#include "sizes.h"

KERNEL_SIZE(CuvfFrame, 1864)

/* Starts zeroed. */
typedef struct Program {
    UserModule module;
    int abi, level;
    Fields params, results; /* with their defaults */
    int needed_inputs;
    char needed_state[NEEDS_TEXT_SIZE]; /* an expression, or empty */
} Program;

/* With no `entry`, the file must have only one. Enters the context itself. */
int program_load(Program *program, const Filter *filter, GpuStream *stream, KernelFile *file, const char *entry,
                 size_t heap_size);

/* Passes as much of the frame as the kernel's ABI has, and then the parameters. */
int program_launch(Program *program, GpuStream *stream, GpuGrid grid, const CuvfFrame *frame);

/* Checks a block size, or chooses one for 0x0. */
int program_fit_block(const Program *program, const Filter *filter, int *width, int *height);
