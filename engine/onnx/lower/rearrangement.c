/* Makes one rearrangement of two in a row, and none of one that changes nothing. */
#include "stage.h"

static int pick_count(const Stage *stage)
{
    return stage->rearrangement.up * stage->rearrangement.up * stage->shape.channels;
}

/* Returns its index, or -1 if there is no room. */
static int add_input(Stage *stage, Stage *input)
{
    for (int i = 0; i < stage->input_count; i++) {
        if (stage->inputs[i] == input)
            return i;
    }
    if (stage->input_count == LAYER_MAX_INPUTS)
        return -1;
    stage->inputs[stage->input_count] = input;
    return stage->input_count++;
}

/* Reads past the inputs that only pick channels, and drops those that nothing is picked from. */
static void skip_channel_picks(Job *job, Stage *stage)
{
    Stage merged = *stage;
    merged.input_count = 0;
    merged.rearrangement.picks = job_allocate(job, pick_count(stage), sizeof(Pick));
    for (int i = 0; i < pick_count(stage); i++) {
        Pick pick = stage->rearrangement.picks[i];
        Stage *source = pick.input < 0 ? NULL : stage->inputs[pick.input];
        if (source && stage_only_picks_channels(source)) {
            const Pick inner = source->rearrangement.picks[pick.channel];
            pick.channel = inner.channel;
            source = inner.input < 0 ? NULL : source->inputs[inner.input];
        }
        pick.input = (int16_t)(source ? add_input(&merged, source) : -1);
        if (source && pick.input < 0)
            return;
        merged.rearrangement.picks[i] = pick;
    }
    if (merged.input_count)
        *stage = merged;
}

static void merge_with_only_input(Job *job, Stage *stage)
{
    const Stage *inner = stage->inputs[0];
    const Rearrangement outer = stage->rearrangement;
    if (stage->input_count > 1 || inner->kind != STAGE_REARRANGEMENT || outer.down > 1 ||
        outer.up * inner->rearrangement.up > ONNX_MAX_BLOCK)
        return;
    const int up = outer.up * inner->rearrangement.up, channels = stage->shape.channels;
    Pick *picks = job_allocate(job, up * up * channels, sizeof(*picks));
    for (int i = 0; i < up * up * channels; i++) {
        const int x = i / channels % up, y = i / channels / up;
        const Pick pick = outer.picks[(y % outer.up * outer.up + x % outer.up) * channels + i % channels];
        const int phase = y / outer.up * inner->rearrangement.up + x / outer.up;
        picks[i] = pick.input < 0 ? pick : inner->rearrangement.picks[phase * inner->shape.channels + pick.channel];
    }
    stage->rearrangement = (Rearrangement){up, inner->rearrangement.down, picks};
    stage->input_count = inner->input_count;
    for (int i = 0; i < inner->input_count; i++)
        stage->inputs[i] = inner->inputs[i];
}

static bool changes_nothing(const Stage *stage)
{
    if (!stage_only_picks_channels(stage) || stage->shape.channels != stage->inputs[0]->shape.channels)
        return false;
    for (int c = 0; c < stage->shape.channels; c++) {
        if (stage->rearrangement.picks[c].input || stage->rearrangement.picks[c].channel != c)
            return false;
    }
    return true;
}

Stage *stage_rearrangement(Stages *stages, Stage *const *inputs, int input_count, MapShape shape,
                           Rearrangement rearrangement)
{
    Stage *stage = stage_append(stages, STAGE_REARRANGEMENT, inputs[0], shape);
    stage->rearrangement = rearrangement;
    for (; stage->input_count < input_count; stage->input_count++)
        stage->inputs[stage->input_count] = inputs[stage->input_count];
    if (changes_nothing(stage))
        return inputs[0];
    skip_channel_picks(stages->job, stage);
    merge_with_only_input(stages->job, stage);
    return changes_nothing(stage) ? stage->inputs[0] : stage;
}
