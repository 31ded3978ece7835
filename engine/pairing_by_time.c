/* Pairs the frames of several inputs by timestamp, as the stock filters do, and asks only for those that it waits for.
 */
#include <string.h>

#include "gpu_filter.h"
#include "plugin/frames.h"
#include "plugin/quirks.h"

#define NEVER INT64_MAX

static bool is_to_all(const GpuFilter *gpu)
{
    return type_of(gpu)->pairing == &pairing_to_all;
}

static void configure(GpuFilter *gpu, LinkInfo *output)
{
    Timeline *timeline = &gpu->timeline;
    timeline->repeat_last = is_to_all(gpu) || (timeline->repeat_last && timeline->eof_action != EOF_ACTION_PASS);
    /* As in the stock filters, repeatlast=0 overrides eof_action, and shortest overrides both. */
    timeline->shortest |= timeline->repeat_last && timeline->eof_action == EOF_ACTION_END_ALL;

    bool same_rate = true;
    timeline->clock = gpu->inputs[0].time_base;
    for (int i = 0; i < gpu->filter.input_count; i++) {
        Input *input = &gpu->inputs[i];
        input->rank = i == 0 || is_to_all(gpu) ? 2 : timeline->repeat_last;
        if (i && input->rank)
            timeline->clock = av_gcd_q(timeline->clock, input->time_base, AV_TIME_BASE / 2, AV_TIME_BASE_Q);
        same_rate &= !memcmp(&input->frame_rate, &output->frame_rate, sizeof(AVRational));
    }
    if (is_to_all(gpu)) {
        output->time_base = timeline->clock;
        output->frame_rate = same_rate ? output->frame_rate : (AVRational){1, 0};
    }
}

static int64_t rescale(int64_t time, AVRational from, AVRational to)
{
    if (from.num == to.num && from.den == to.den)
        return time;
    return av_rescale_q_rnd(time, from, to, AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
}

/* When the input's next frame comes or, one tick after its last, when it is dropped. */
static int64_t next_change(const GpuFilter *gpu, int index)
{
    const Timeline *timeline = &gpu->timeline;
    const Input *input = &gpu->inputs[index];
    const AVFrame *next = input_peek(input);
    if (next)
        return rescale(next->pts, input->time_base, timeline->clock);
    const bool lingers = !timeline->shortest && (index == 0 || timeline->repeat_last);
    return lingers || !input->begun || input->dropped ? NEVER : av_sat_add64(input->time, 1);
}

static bool has_run_dry(const Input *input)
{
    return input->ended && !input_waiting(input);
}

/* Also notes the inputs whose next frame is not known yet. */
static int leading_rank(GpuFilter *gpu, Cue *cue)
{
    int rank = 0;
    for (int i = 0; i < gpu->filter.input_count; i++) {
        Input *input = &gpu->inputs[i];
        if (has_run_dry(input) && input->rank)
            gpu->timeline.last_dry = i;
        if (has_run_dry(input))
            input->rank = 0;
        else if (!input_waiting(input))
            cue->missing |= UINT64_C(1) << i;
        rank = FFMAX(rank, input->rank);
    }
    return rank;
}

static bool changes_at(const GpuFilter *gpu, int index, int64_t now, bool leads)
{
    const Input *input = &gpu->inputs[index];
    const int64_t next = next_change(gpu, index);
    if (next == now || !gpu->timeline.nearest || leads || next == NEVER || !input->begun ||
        input->time == AV_NOPTS_VALUE)
        return next == now;
    return av_sat_sub64(next, now) < av_sat_sub64(now, input->time);
}

static void step_input(GpuFilter *gpu, int index)
{
    Timeline *timeline = &gpu->timeline;
    Input *input = &gpu->inputs[index];
    input->time = next_change(gpu, index);
    input_step(input);
    input->begun = true;
    input->dropped = !input->current;
    timeline->is_over |= input->dropped && timeline->shortest;
    if (index == 0 && input->current) {
        timeline->first_was_shown = false;
        timeline->first_count++;
    }
}

static bool is_complete(const GpuFilter *gpu)
{
    for (int i = 0; i < (is_to_all(gpu) ? gpu->filter.input_count : 1); i++) {
        if (!gpu->inputs[i].current)
            return false;
    }
    return true;
}

/* Moves time on until a turn is due. Returns the input that brought it, or NULL if frames are missing or all is over.
 */
static const Input *advance(GpuFilter *gpu, Cue *cue, int64_t *now)
{
    Timeline *timeline = &gpu->timeline;
    const int count = gpu->filter.input_count;
    while (!timeline->is_over) {
        const int rank = leading_rank(gpu, cue);
        if (rank && cue->missing)
            return NULL;
        *now = NEVER;
        for (int i = 0; rank && i < count; i++)
            *now = FFMIN(*now, next_change(gpu, i));
        timeline->is_over = *now == NEVER;
        if (!rank && gpu->filter.as_stock && STOCK_TIMES_PAIRED_END)
            timeline->end = filter_input_end(&gpu->filter, timeline->last_dry);

        const Input *leader = NULL;
        for (int i = count - 1; !timeline->is_over && i >= 0; i--) {
            const bool leads = gpu->inputs[i].rank == rank;
            if (!changes_at(gpu, i, *now, leads))
                continue;
            step_input(gpu, i);
            leader = leads ? &gpu->inputs[i] : leader;
        }
        if (leader && !timeline->is_over && is_complete(gpu))
            return leader;
    }
    return NULL;
}

/* If the first input ends, another that still runs takes the lead and repeats its last frame. */
static bool first_may_repeat(const GpuFilter *gpu)
{
    bool may_repeat = false;
    for (int i = 1; i < gpu->filter.input_count; i++)
        may_repeat |= gpu->inputs[i].rank > 0 && !has_run_dry(&gpu->inputs[i]);
    return may_repeat && (is_to_all(gpu) || (!gpu->timeline.shortest && !input_waiting(gpu->inputs)));
}

static int next(GpuFilter *gpu, Cue *cue)
{
    Timeline *timeline = &gpu->timeline;
    int64_t now;
    const Input *leader = advance(gpu, cue, &now);
    if (!leader)
        return 0;
    /* Captions would be garbled if they came again with a frame that is repeated. */
    if (timeline->first_was_shown)
        av_frame_remove_side_data(gpu->inputs[0].current, AV_FRAME_DATA_A53_CC);
    timeline->first_was_shown = true;
    if (gpu->filter.as_stock && STOCK_ENABLES_BY_ANY_INPUT)
        gpu->inputs[0].disabled = leader->disabled;

    const AVRational time_base = gpu->link.time_base;
    const int64_t duration = rescale(frame_get_duration(leader->current), leader->time_base, time_base);
    /* With several leaders, it is not known when the next frame will come. */
    *cue = (Cue){.spent = !first_may_repeat(gpu),
                 .pts = rescale(now, timeline->clock, time_base),
                 .duration = is_to_all(gpu) ? 0 : duration,
                 .number = timeline->first_count - 1};
    for (int i = 0; i < (gpu->inputs[0].disabled && !is_to_all(gpu) ? 1 : gpu->filter.input_count); i++)
        cue->used |= (uint64_t)(gpu->inputs[i].current != NULL) << i;
    /* Unless it knows better, a stock filter's output ends at the start of its last frame. */
    timeline->end = gpu->filter.as_stock
                        ? cue->pts
                        : FFMAX(timeline->end, end_of_frame(cue->pts, duration, time_base, leader->frame_rate));
    return 0;
}

const Pairing pairing_to_first = {configure, next};
const Pairing pairing_to_all = {configure, next};
