#include "job.h"

#include <stdarg.h>
#include <stdio.h>

#include <libavutil/error.h>
#include <libavutil/mem.h>

/* About what the allocator takes for itself, so that many small blocks are not cheap. */
#define BLOCK_OVERHEAD 96

typedef struct JobBlock {
    struct JobBlock *next;
    max_align_t contents[];
} JobBlock;

int job_run(Job *job, void (*body)(Job *job, void *opaque), void *opaque, OnnxProblem *problem)
{
    job->problem = problem;
    job->status = 0;
    problem->text[0] = '\0';
    if (!setjmp(job->escape))
        body(job, opaque);
    return job->status;
}

void job_free(Job *job)
{
    while (job->blocks) {
        JobBlock *block = job->blocks;
        job->blocks = block->next;
        av_free(block);
    }
}

static void describe(const Job *job, const char *format, va_list arguments)
{
    char *text = job->problem->text;
    const size_t size = sizeof(job->problem->text);
    const int start =
        job->node_type ? snprintf(text, size, "Node '%.120s' (%.60s): ", job->node_name, job->node_type) : 0;
    vsnprintf(text + start, size - start, format, arguments);
    /* Names come from the file. */
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            *text = '?';
    }
}

void job_give_up(Job *job, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    describe(job, format, arguments);
    va_end(arguments);
    job->status = status;
    longjmp(job->escape, 1);
}

void job_out_of_memory(Job *job, int status)
{
    if (status == AVERROR(ENOMEM))
        job_give_up(job, status, "Out of memory.");
    job_give_up(job, ONNX_TOO_LARGE, "The model needs more memory than the limit of %d MiB.", ONNX_MAX_MEMORY_MIB);
}

void *job_try_allocate(Job *job, size_t size)
{
    if (size > job->memory_left || size + BLOCK_OVERHEAD > job->memory_left) {
        job->status = ONNX_TOO_LARGE;
        return NULL;
    }
    JobBlock *block = av_mallocz(sizeof(*block) + size);
    if (!block) {
        job->status = AVERROR(ENOMEM);
        return NULL;
    }
    job->memory_left -= size + BLOCK_OVERHEAD;
    block->next = job->blocks;
    job->blocks = block;
    return block->contents;
}

void *job_allocate(Job *job, int64_t count, size_t size)
{
    void *memory = job_try_allocate(job, (uint64_t)count > SIZE_MAX / size ? SIZE_MAX : count * size);
    if (!memory)
        job_out_of_memory(job, job->status);
    return memory;
}

void job_spend(Job *job, double work)
{
    if (work > (double)job->work_left)
        job_give_up(job, ONNX_TOO_LARGE,
                    "Working out the model's constants takes more than the limit of %d million operations.",
                    ONNX_MAX_WORK_MILLIONS);
    job->work_left -= (int64_t)work;
}
