#include "captions.h"

#include <stdbool.h>
#include <string.h>

#define TRIPLET_BYTES 3

/* The two standards are streams of their own, and a frame carries CEA-608's triplets first. */
enum { CEA_608, CEA_708, STANDARD_COUNT };

typedef struct Stretch {
    const AVFrameSideData *captions; /* or NULL */
    int first_half, end_half;
} Stretch;

static int standard_of(const uint8_t *triplet)
{
    return triplet[0] & 2 ? CEA_708 : CEA_608;
}

/* Returns the end of what it wrote. The first half gets the odd triplet. */
static uint8_t *append(uint8_t *to, const Stretch *stretch, int standard)
{
    const uint8_t *start = stretch->captions->data;
    const uint8_t *end = start + stretch->captions->size / TRIPLET_BYTES * TRIPLET_BYTES;
    size_t count = 0;
    for (const uint8_t *triplet = start; triplet < end; triplet += TRIPLET_BYTES)
        count += standard_of(triplet) == standard;
    size_t index = 0;
    for (const uint8_t *triplet = start; triplet < end; triplet += TRIPLET_BYTES) {
        if (standard_of(triplet) != standard)
            continue;
        const int half = 2 * index++ >= count;
        if (half >= stretch->first_half && half < stretch->end_half)
            to = mempcpy(to, triplet, TRIPLET_BYTES);
    }
    return to;
}

static int replace(AVFrame *frame, const Stretch stretches[2])
{
    size_t size = 0;
    for (int i = 0; i < 2; i++)
        size += stretches[i].captions ? stretches[i].captions->size : 0;
    if (!size)
        return 0;
    AVBufferRef *buffer = av_buffer_alloc(size);
    if (!buffer)
        return AVERROR(ENOMEM);
    uint8_t *end = buffer->data;
    for (int i = 0; i < 2 * STANDARD_COUNT; i++)
        end = stretches[i % 2].captions ? append(end, &stretches[i % 2], i / 2) : end;
    buffer->size = end - buffer->data;

    av_frame_remove_side_data(frame, AV_FRAME_DATA_A53_CC);
    const bool is_empty = !buffer->size;
    if (!is_empty && av_frame_new_side_data_from_buf(frame, AV_FRAME_DATA_A53_CC, buffer))
        return 0;
    av_buffer_unref(&buffer);
    return is_empty ? 0 : AVERROR(ENOMEM);
}

int captions_keep_half(AVFrame *frame, int half)
{
    return replace(frame, (const Stretch[2]){{av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC), half, half + 1}});
}

int captions_join(AVFrame *frame, const AVFrame *earlier, const AVFrame *later)
{
    return replace(frame, (const Stretch[]){{av_frame_get_side_data(earlier, AV_FRAME_DATA_A53_CC), 0, 2},
                                            {av_frame_get_side_data(later, AV_FRAME_DATA_A53_CC), 0, 2}});
}
