/* Makes allocations fail. The linker sends cuvf's calls here; tests/meson.build lists the same functions. */
#include <stdatomic.h>
#include <string.h>

#include <libavfilter/buffersrc.h>
#include <libavutil/hwcontext.h>

#include "gpu.h"

static atomic_int countdown = -1;
static atomic_bool failed;
static atomic_long tokenised;

void fail_allocation(int n)
{
    countdown = n;
    failed = failed && n < 0;
}

bool allocation_failed(void)
{
    return failed;
}

static bool fails_now(void)
{
    if (countdown < 0 || countdown--)
        return false;
    failed = true;
    return true;
}

long token_bytes(void)
{
    return tokenised;
}

/* av_get_token() measures, and allocates for, all the text that is left. */
static const char **counted(const char **cursor)
{
    tokenised += (long)strlen(*cursor);
    return cursor;
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker chooses these names
#define WRAP(type, name, failure, parameters, ...)                   \
    type __real_##name parameters;                                   \
    type __wrap_##name parameters;                                   \
    type __wrap_##name parameters                                    \
    {                                                                \
        return fails_now() ? (failure) : __real_##name(__VA_ARGS__); \
    }

WRAP(void *, av_malloc, NULL, (size_t size), size)
WRAP(void *, av_mallocz, NULL, (size_t size), size)
WRAP(void *, av_calloc, NULL, (size_t count, size_t size), count, size)
WRAP(void *, av_malloc_array, NULL, (size_t count, size_t size), count, size)
WRAP(void *, av_realloc_array, NULL, (void *old, size_t count, size_t size), old, count, size)
WRAP(char *, av_strdup, NULL, (const char *string), string)
WRAP(char *, av_get_token, NULL, (const char **cursor, const char *ends), counted(cursor), ends)
WRAP(AVFrame *, av_frame_alloc, NULL, (void), )
WRAP(AVFrame *, av_frame_clone, NULL, (const AVFrame *frame), frame)
WRAP(int, av_frame_copy_props, AVERROR(ENOMEM), (AVFrame * to, const AVFrame *from), to, from)
WRAP(int, av_frame_get_buffer, AVERROR(ENOMEM), (AVFrame * frame, int align), frame, align)
WRAP(AVBufferRef *, av_buffer_ref, NULL, (const AVBufferRef *buffer), buffer)
WRAP(AVBufferRef *, av_buffer_pool_get, NULL, (AVBufferPool * pool), pool)
WRAP(AVBufferRef *, av_buffer_create, NULL,
     (uint8_t * data, size_t size, void (*release)(void *, uint8_t *), void *opaque, int flags), data, size, release,
     opaque, flags)
WRAP(AVBufferPool *, av_buffer_pool_init2, NULL,
     (size_t size, void *opaque, AVBufferRef *(*allocate)(void *, size_t), void (*release)(void *)), size, opaque,
     allocate, release)
WRAP(AVBufferRef *, av_hwframe_ctx_alloc, NULL, (AVBufferRef * device), device)
WRAP(AVFilterGraph *, avfilter_graph_alloc, NULL, (void), )
WRAP(AVBufferSrcParameters *, av_buffersrc_parameters_alloc, NULL, (void), )
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
