/* Runs a user's kernel on a filter's turns, with its parameters, state, history and results. */
#pragma once

#include "engine/gpu_filter.h"
#include "program.h"
#include "settings.h"

/* Starts zeroed, but for the options. */
typedef struct UserKernel {
    char *params, *entry, *state;
    int block[2];
    int64_t heap;
    int dither;

    KernelFile file; /* the filter reads it */
    Program program;
    bool loaded, proven;
    Settings settings;
    GpuBuffer state_buffer, results_buffer;
    size_t state_size;
    bool state_is_set;
} UserKernel;

/* In configure. Refuses a kernel that the filter's inputs or history do not suit. */
int user_kernel_load(UserKernel *self, GpuFilter *gpu);

/* Takes up `params` again, once it is loaded. */
int user_kernel_set_params(UserKernel *self, const Filter *filter);

/* For each new size of the output. State that has to change its size starts afresh. */
int user_kernel_size_state(UserKernel *self, const Filter *filter, const Video *out);

/* These two need a complete turn. The second gives its output the results as metadata. */
int user_kernel_launch(UserKernel *self, Turn *turn, const AVFrame *output);
int user_kernel_collect(UserKernel *self, const Turn *turn);

/* Call it before the stream is closed. */
void user_kernel_free(UserKernel *self, GpuStream *stream);
