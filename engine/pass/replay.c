#include "replay.h"

#include <string.h>

#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>

/* Plans depend on alignment, but on none beyond this. */
#define LARGEST_ALIGNMENT 256
/* The nth plane's made-up address is its own plus n + 1 times this. */
#define PLANE_MARK (UINT64_C(1) << 48)

/* A word of some launch's parameters that points into a plane. */
typedef struct AddressWord {
    uint8_t *word;
    int picture, plane;
    uint64_t offset;
} AddressWord;

int recording_take(Recording *recording, LaunchPlan *plan)
{
    const int count = recording->count + plan->count;
    if (count > recording->room) {
        Launch *grown = av_realloc_array(recording->at, count, sizeof(*grown));
        if (!grown)
            return AVERROR(ENOMEM);
        recording->at = grown;
        recording->room = count;
    }
    for (const Launch *launch = plan->at; launch < plan->at + plan->count; launch++)
        memcpy(&recording->at[recording->count++], launch, offsetof(Launch, params) + launch->size);
    plan->count = 0;
    return 0;
}

static int record(Recording *recording, GpuStream *stream, const ReplayJob *job, const GpuPicture *pictures)
{
    /* It is large, so only its head is set. */
    LaunchPlan plan;
    plan.stream = stream;
    plan.count = recording->count = 0;
    const int status = job->plan(job, pictures, &plan, recording);
    return status < 0 ? status : recording_take(recording, &plan);
}

static bool are_alike(const GpuPicture *a, const GpuPicture *b)
{
    bool alike = a->format == b->format && a->width == b->width && a->height == b->height;
    for (int i = 0; i < 4; i++)
        alike &= a->pitches[i] == b->pitches[i] && !a->planes[i] == !b->planes[i] &&
                 (a->planes[i] ^ b->planes[i]) % LARGEST_ALIGNMENT == 0;
    return alike;
}

static bool repeats(const Replay *replay, const ReplayJob *job)
{
    bool same = job->repeats && replay->state != REPLAY_EMPTY && replay->picture_count == job->picture_count;
    for (int i = 0; same && i < job->picture_count; i++)
        same = are_alike(&replay->pictures[i], &job->pictures[i]);
    return same;
}

/* Returns false if the two differ in more than addresses. */
static bool find_words(Replay *replay, Launch *real, const Launch *marked)
{
    const size_t whole = real->size - real->size % sizeof(DeviceAddress);
    if (real->kernel != marked->kernel || real->size != marked->size ||
        memcmp(&real->grid, &marked->grid, sizeof(real->grid)) != 0 ||
        memcmp(real->params + whole, marked->params + whole, real->size - whole) != 0)
        return false;
    for (size_t at = 0; at < whole; at += sizeof(DeviceAddress)) {
        const uint64_t address = AV_RN64(real->params + at);
        const uint64_t mark = AV_RN64(marked->params + at) - address;
        if (!mark)
            continue;
        const int number = (int)(mark / PLANE_MARK) - 1;
        if (mark % PLANE_MARK || number >= 4 * replay->picture_count)
            return false;
        replay->words[replay->word_count++] = (AddressWord){real->params + at, number / 4, number % 4,
                                                            address - replay->pictures[number / 4].planes[number % 4]};
    }
    return true;
}

static int compare(Replay *replay, const Recording *marked)
{
    const Recording *real = &replay->recording;
    size_t bytes = 0;
    for (int i = 0; i < real->count; i++)
        bytes += real->at[i].size;
    av_freep(&replay->words);
    replay->word_count = 0;
    if (!(replay->words = av_malloc_array(bytes / sizeof(DeviceAddress), sizeof(*replay->words))))
        return AVERROR(ENOMEM);
    bool is_possible = real->count == marked->count;
    for (int i = 0; is_possible && i < real->count; i++)
        is_possible = find_words(replay, &real->at[i], &marked->at[i]);
    replay->state = is_possible ? REPLAY_READY : REPLAY_IMPOSSIBLE;
    return 0;
}

static int learn(Replay *replay, GpuStream *stream, const ReplayJob *job)
{
    GpuPicture *pictures = av_malloc_array(job->picture_count, sizeof(*pictures));
    if (!pictures)
        return AVERROR(ENOMEM);
    uint64_t mark = 0;
    for (int i = 0; i < job->picture_count; i++) {
        pictures[i] = job->pictures[i];
        for (DeviceAddress *plane = pictures[i].planes; plane < pictures[i].planes + 4; plane++) {
            mark += PLANE_MARK;
            *plane += *plane ? mark : 0;
        }
    }
    Recording marked = {0};
    int status = record(&marked, stream, job, pictures);
    if (status >= 0)
        status = compare(replay, &marked);
    av_free(marked.at);
    av_free(pictures);
    return status;
}

static int plan_anew(Replay *replay, GpuStream *stream, const ReplayJob *job)
{
    if (replay->picture_count != job->picture_count) {
        av_freep(&replay->pictures);
        replay->picture_count = 0;
        if (!(replay->pictures = av_malloc_array(job->picture_count, sizeof(*replay->pictures))))
            return AVERROR(ENOMEM);
        replay->picture_count = job->picture_count;
    }
    memcpy(replay->pictures, job->pictures, job->picture_count * sizeof(*replay->pictures));
    return record(&replay->recording, stream, job, job->pictures);
}

static int prepare(Replay *replay, GpuStream *stream, const ReplayJob *job)
{
    if (!repeats(replay, job))
        replay->state = REPLAY_EMPTY;
    if (replay->state == REPLAY_READY) {
        for (const AddressWord *own = replay->words; own < replay->words + replay->word_count; own++)
            AV_WN64(own->word, job->pictures[own->picture].planes[own->plane] + own->offset);
        return 0;
    }
    const int status = plan_anew(replay, stream, job);
    if (status >= 0 && replay->state == REPLAY_SEEN)
        return learn(replay, stream, job);
    if (replay->state == REPLAY_EMPTY)
        replay->state = REPLAY_SEEN;
    return status;
}

int replay_run(Replay *replay, GpuStream *stream, const ReplayJob *job)
{
    int status = prepare(replay, stream, job);
    for (int i = 0; status >= 0 && i < replay->recording.count; i++) {
        const Launch *launch = &replay->recording.at[i];
        status = gpu_launch(stream, launch->kernel, launch->grid, launch->params);
    }
    if (status < 0)
        replay->state = REPLAY_EMPTY;
    return status;
}

void replay_free(Replay *replay)
{
    av_free(replay->recording.at);
    av_free(replay->pictures);
    av_free(replay->words);
    *replay = (Replay){0};
}
