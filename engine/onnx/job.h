/* Work on an untrusted model. A job owns all of its memory and has a budget, so it can be abandoned at any point. */
#pragma once

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#include "model.h"
#include "model_limits.h"

typedef struct Job {
    size_t memory_left;
    int64_t work_left;
    const char *node_type, *node_name; /* what a refusal is about, or NULL */
    OnnxProblem *problem;
    struct JobBlock *blocks;
    int status;
    jmp_buf escape;
} Job;

#define JOB_WITH_FULL_BUDGET \
    ((Job){.memory_left = (size_t)ONNX_MAX_MEMORY_MIB << 20, .work_left = ONNX_MAX_WORK_MILLIONS * INT64_C(1000000)})

/* Returns when `body` does or gives up. So `body` may hold no file or memory of its own while it calls the rest. */
int job_run(Job *job, void (*body)(Job *job, void *opaque), void *opaque, OnnxProblem *problem);
void job_free(Job *job);

__attribute__((noreturn, format(printf, 3, 4))) void job_give_up(Job *job, int status, const char *format, ...);
#define job_refuse(job, ...) job_give_up(job, AVERROR_INVALIDDATA, __VA_ARGS__)

/* Zeroed memory. The first gives up where the second returns NULL and sets `status`. */
__attribute__((returns_nonnull)) void *job_allocate(Job *job, int64_t count, size_t size);
void *job_try_allocate(Job *job, size_t size);
__attribute__((noreturn)) void job_out_of_memory(Job *job, int status);

void job_spend(Job *job, double work);
