/* A user's kernel once it is loaded: its entry, and what its file declares. */
#pragma once

#include "cuvf_kernel_frame.h"
#include "fields.h"
#include "kernel_file.h"
#include "sizes.h"

/* What a kernel is launched with. Only as much of `params` is passed as it declared. */
typedef struct Arguments {
    CuvfFrame frame;
    uint8_t params[PARAMS_MAX_BYTES];
} Arguments;
KERNEL_SIZE(CuvfFrame, 1848)
KERNEL_OFFSET(Arguments, params, 1848)

/* Starts zeroed. */
typedef struct Program {
    UserModule module;
    int level;
    int tiles;              /* the formats that it can take in tiles */
    GpuBuffer history;      /* the module's variable, which a kernel built for 0.1.0 lacks */
    Fields params, results; /* with their defaults */
    int needed_inputs;
    char needed_state[NEEDS_TEXT_SIZE]; /* an expression, or empty */
} Program;

/* With no `entry`, the file must have only one. Enters the context itself. */
int program_load(Program *program, const Filter *filter, GpuStream *stream, KernelFile *file, const char *entry,
                 size_t heap_size);

/* Checks a block size, or chooses one for 0x0. */
int program_fit_block(const Program *program, const Filter *filter, int *width, int *height);
