#include "lower.h"

/* The tail is the steps that lead to the result, and the stages that they start from. Returns by how much all of those
 * enlarge, or 1 if they differ. */
static int mark_tail(Stage *result)
{
    int up = 0;
    result->is_in_tail = true;
    for (Stage *stage = result; stage; stage = stage->previous) {
        if (!stage->is_in_tail)
            continue;
        if (stage->kind == STAGE_STEP) {
            for (int i = 0; i < stage->input_count; i++)
                stage->inputs[i]->is_in_tail = true;
        } else if (stage->kind == STAGE_REARRANGEMENT && (!up || up == stage->rearrangement.up)) {
            up = stage->rearrangement.up;
        } else {
            return 1;
        }
    }
    return up;
}

static Stage *unshuffled_rearrangement(Stages *stages, const Stage *stage)
{
    const int up = stage->rearrangement.up, phases = up * up, channels = stage->shape.channels;
    const MapShape shape = {channels * phases, stage->shape.width / up, stage->shape.height / up};
    Pick *picks = job_allocate(stages->job, shape.channels, sizeof(*picks));
    for (int c = 0; c < shape.channels; c++)
        picks[c] = stage->rearrangement.picks[c % phases * channels + c / phases];
    return stage_rearrangement(stages, stage->inputs, stage->input_count, shape,
                               (Rearrangement){1, stage->rearrangement.down, picks});
}

static Stage *unshuffled_step(Stages *stages, const Stage *stage, int phases)
{
    float *constants = NULL;
    if (stage->step.constants) {
        constants = job_allocate(stages->job, stage->shape.channels * phases, sizeof(*constants));
        for (int c = 0; c < stage->shape.channels * phases; c++)
            constants[c] = stage->step.constants[c / phases];
    }
    return stage_step(stages, stage->inputs[0]->replacement, stage->step.action, constants,
                      stage->input_count > 1 ? stage->inputs[1]->replacement : NULL);
}

Stage *stages_take_final_shuffle(Stages *stages, Stage *result, int *shuffle)
{
    const int up = *shuffle = mark_tail(result);
    if (up == 1)
        return result;
    for (Stage *stage = stages->first; stage; stage = stage->next) {
        if (stage->is_in_tail)
            stage->replacement = stage->kind == STAGE_STEP ? unshuffled_step(stages, stage, up * up)
                                                           : unshuffled_rearrangement(stages, stage);
    }
    Stage *unshuffled = result->replacement;
    /* A layer in between may read the shuffled values too. */
    for (Stage *stage = stages->first; stage; stage = stage->next)
        stage->replacement = NULL;
    return unshuffled;
}
