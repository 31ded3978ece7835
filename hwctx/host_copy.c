#include "host_copy.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <libavutil/cpu.h>

#include "picture.h"

/* More would slow the GPU, which reads the frame before at the same time. */
#define MAX_HELPERS 7
#define SLICE_BYTES (256 << 10)
/* More helpers would finish a small frame sooner, but take processor time from a busy encoder. */
#define SLICES_PER_THREAD 2
#define CACHE_LINE 64

typedef struct Copy {
    struct Copy *next;
    AVFrame *to;
    const AVFrame *from;
    PlaneSizes sizes;
    int slices, taken, finished;
} Copy;

static struct {
    pthread_mutex_t membership; /* held while helpers start and stop */
    pthread_t helpers[MAX_HELPERS];
    int helper_count;
    int users;

    pthread_mutex_t lock;
    pthread_cond_t work, done;
    Copy *copies; /* those with slices that nobody has taken */
    bool stopping;
} team = {.membership = PTHREAD_MUTEX_INITIALIZER,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .work = PTHREAD_COND_INITIALIZER,
          .done = PTHREAD_COND_INITIALIZER};

#ifdef __SSE2__
/* Only the GPU reads the copy, so it goes past the cache, which saves fetching each line before it is overwritten. */
static void copy_row(uint8_t *to, const uint8_t *from, const uint8_t *next, size_t bytes)
{
    const size_t streamed = (uintptr_t)to % sizeof(__m128i) ? 0 : bytes - bytes % CACHE_LINE;
    for (size_t line = 0; line < streamed; line += CACHE_LINE) {
        /* The processor's own prefetching stops at each page. */
        __builtin_prefetch(next + line);
        for (size_t i = line; i < line + CACHE_LINE; i += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + i), _mm_loadu_si128((const __m128i *)(from + i)));
    }
    memcpy(to + streamed, from + streamed, bytes - streamed);
}

static void finish_rows(void)
{
    _mm_sfence();
}
#else
static void copy_row(uint8_t *to, const uint8_t *from, const uint8_t *next, size_t bytes)
{
    __builtin_prefetch(next);
    memcpy(to, from, bytes);
}

static void finish_rows(void)
{
}
#endif

static void copy_slice(const Copy *copy, int slice)
{
    for (int plane = 0; plane < copy->sizes.count; plane++) {
        const int64_t rows = copy->sizes.rows[plane];
        const int pitch = copy->from->linesize[plane];
        for (int64_t y = rows * slice / copy->slices; y < rows * (slice + 1) / copy->slices; y++) {
            const uint8_t *from = copy->from->data[plane] + y * pitch;
            copy_row(copy->to->data[plane] + y * copy->to->linesize[plane], from, y + 1 < rows ? from + pitch : from,
                     copy->sizes.row_bytes[plane]);
        }
    }
    finish_rows();
}

/* Called, and returns, with the lock held. */
static void take_slice(Copy *copy)
{
    const int slice = copy->taken++;
    if (copy->taken == copy->slices) {
        Copy **place = &team.copies;
        while (*place != copy)
            place = &(*place)->next;
        *place = copy->next;
    }
    pthread_mutex_unlock(&team.lock);
    copy_slice(copy, slice);
    pthread_mutex_lock(&team.lock);
    if (++copy->finished == copy->slices)
        pthread_cond_broadcast(&team.done);
}

static void *help(void *unused)
{
    pthread_mutex_lock(&team.lock);
    while (!team.stopping) {
        if (team.copies)
            take_slice(team.copies);
        else
            pthread_cond_wait(&team.work, &team.lock);
    }
    pthread_mutex_unlock(&team.lock);
    return unused;
}

static void set_stopping(bool stopping)
{
    pthread_mutex_lock(&team.lock);
    team.stopping = stopping;
    pthread_cond_broadcast(&team.work);
    pthread_mutex_unlock(&team.lock);
}

void host_copy_join(void)
{
    pthread_mutex_lock(&team.membership);
    if (!team.users++) {
        const int wanted = FFMIN(av_cpu_count() - 1, MAX_HELPERS);
        while (team.helper_count < wanted && !pthread_create(&team.helpers[team.helper_count], NULL, help, NULL))
            team.helper_count++;
    }
    pthread_mutex_unlock(&team.membership);
}

void host_copy_leave(void)
{
    pthread_mutex_lock(&team.membership);
    if (!--team.users) {
        set_stopping(true);
        while (team.helper_count)
            pthread_join(team.helpers[--team.helper_count], NULL);
        set_stopping(false);
    }
    pthread_mutex_unlock(&team.membership);
}

void host_copy_frame(AVFrame *to, const AVFrame *from)
{
    Copy copy = {.to = to, .from = from, .sizes = plane_sizes(from->format, from->width, from->height)};
    int64_t bytes = 0;
    for (int i = 0; i < copy.sizes.count; i++)
        bytes += (int64_t)copy.sizes.row_bytes[i] * copy.sizes.rows[i];
    copy.slices = (int)FFMAX(bytes / SLICE_BYTES, 1);

    pthread_mutex_lock(&team.lock);
    copy.next = team.copies;
    team.copies = &copy;
    for (int i = 0; i < FFMIN(copy.slices / SLICES_PER_THREAD - 1, MAX_HELPERS); i++)
        pthread_cond_signal(&team.work);
    while (copy.taken < copy.slices)
        take_slice(&copy);
    while (copy.finished < copy.slices)
        pthread_cond_wait(&team.done, &team.lock);
    pthread_mutex_unlock(&team.lock);
}
