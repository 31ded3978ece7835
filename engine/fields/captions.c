#include "captions.h"

#include <string.h>

#include <libavutil/mem.h>

#define TRIPLET_BYTES 3
#define MOST_TRIPLETS 31 /* their count has five bits */
#define TRIPLETS_A_SECOND 600

static int standard_of(const uint8_t *triplet)
{
    return triplet[0] & 2 ? CEA_708 : CEA_608;
}

static bool is_padding(const uint8_t *triplet)
{
    return standard_of(triplet) == CEA_708 && !(triplet[0] & 4);
}

static int replace(AVFrame *frame, const uint8_t *triplets, size_t count)
{
    av_frame_remove_side_data(frame, AV_FRAME_DATA_A53_CC);
    if (!count)
        return 0;
    const AVFrameSideData *captions = av_frame_new_side_data(frame, AV_FRAME_DATA_A53_CC, count * TRIPLET_BYTES);
    if (captions)
        memcpy(captions->data, triplets, captions->size);
    return captions ? 0 : AVERROR(ENOMEM);
}

/* The first half gets the odd triplet. */
int captions_keep_half(AVFrame *frame, int half)
{
    const AVFrameSideData *captions = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
    if (!captions)
        return 0;
    uint8_t *kept = av_malloc(captions->size + 1);
    if (!kept)
        return AVERROR(ENOMEM);
    const uint8_t *end = captions->data + captions->size / TRIPLET_BYTES * TRIPLET_BYTES;
    size_t totals[STANDARD_COUNT] = {0};
    size_t seen[STANDARD_COUNT] = {0};
    size_t count = 0;
    for (const uint8_t *triplet = captions->data; triplet < end; triplet += TRIPLET_BYTES)
        totals[standard_of(triplet)]++;
    for (const uint8_t *triplet = captions->data; triplet < end; triplet += TRIPLET_BYTES) {
        if ((2 * seen[standard_of(triplet)]++ >= totals[standard_of(triplet)]) == half)
            memcpy(kept + TRIPLET_BYTES * count++, triplet, TRIPLET_BYTES);
    }
    const int status = replace(frame, kept, count);
    av_free(kept);
    return status;
}

int captions_queue(CaptionQueue *queue, const AVFrame *frame)
{
    const AVFrameSideData *captions = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
    for (size_t i = 0; captions && i + TRIPLET_BYTES <= captions->size; i += TRIPLET_BYTES) {
        const uint8_t *triplet = captions->data + i;
        AVFifo **fifo = &queue->waiting[standard_of(triplet)];
        if (!*fifo && (*fifo = av_fifo_alloc2(MOST_TRIPLETS, TRIPLET_BYTES, AV_FIFO_FLAG_AUTO_GROW)))
            av_fifo_auto_grow_limit(*fifo, INT_MAX);
        if (is_padding(triplet))
            queue->had_padding = true;
        else if (!*fifo || av_fifo_write(*fifo, triplet, 1) < 0)
            return AVERROR(ENOMEM);
    }
    return 0;
}

int captions_take(CaptionQueue *queue, AVFrame *frame, AVRational rate)
{
    uint8_t triplets[MOST_TRIPLETS][TRIPLET_BYTES];
    int count = 0;
    for (int i = 0; i < STANDARD_COUNT; i++) {
        while (count < MOST_TRIPLETS && queue->waiting[i] && av_fifo_read(queue->waiting[i], triplets[count], 1) >= 0)
            count++;
    }
    const int64_t usual = queue->had_padding && rate.num > 0 ? av_rescale(TRIPLETS_A_SECOND, rate.den, rate.num) : 0;
    while (count < FFMIN(usual, MOST_TRIPLETS))
        memcpy(triplets[count++], (const uint8_t[]){0xFA, 0, 0}, TRIPLET_BYTES);
    queue->had_padding = false;
    return replace(frame, triplets[0], count);
}

void captions_free(CaptionQueue *queue, void *log)
{
    size_t left = 0;
    for (int i = 0; i < STANDARD_COUNT; i++) {
        left += queue->waiting[i] ? av_fifo_can_read(queue->waiting[i]) : 0;
        av_fifo_freep2(&queue->waiting[i]);
    }
    if (left)
        av_log(log, AV_LOG_WARNING, "The last frames had no room for %zu bytes of closed captions.\n", 2 * left);
}
