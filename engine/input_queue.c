#include "input_queue.h"

#include <libavutil/common.h>

int input_queue_add(InputQueue *queue, const Filter *filter, AVFrame *frame)
{
    const QueuedFrame queued = {frame, filter_is_disabled(filter)};
    /* An application may push as many frames as it likes, as it may to a stock filter. */
    if (!queue->frames && (queue->frames = av_fifo_alloc2(2, sizeof(queued), AV_FIFO_FLAG_AUTO_GROW)))
        av_fifo_auto_grow_limit(queue->frames, INT_MAX);
    if (queue->frames && av_fifo_write(queue->frames, &queued, 1) >= 0)
        return 0;
    av_frame_free(&frame);
    return AVERROR(ENOMEM);
}

const AVFrame *input_queue_peek(const InputQueue *queue)
{
    QueuedFrame queued = {0};
    if (queue->frames)
        av_fifo_peek(queue->frames, &queued, 1, 0);
    return queued.frame;
}

QueuedFrame input_queue_take(InputQueue *queue)
{
    QueuedFrame queued = {0};
    if (queue->frames)
        av_fifo_read(queue->frames, &queued, 1);
    return queued;
}

bool input_queue_is_starved(const InputQueue *queue)
{
    return !queue->ended && !input_queue_peek(queue);
}

void input_queue_clear(InputQueue *queue)
{
    for (AVFrame *frame; (frame = input_queue_take(queue).frame);)
        av_frame_free(&frame);
    av_fifo_freep2(&queue->frames);
}

int64_t end_of_frame(int64_t pts, int64_t duration, AVRational time_base, AVRational frame_rate)
{
    if (duration <= 0 && frame_rate.num > 0 && frame_rate.den > 0)
        duration = av_rescale_q(1, av_inv_q(frame_rate), time_base);
    return pts == AV_NOPTS_VALUE ? pts : av_sat_add64(pts, FFMAX(duration, 0));
}
