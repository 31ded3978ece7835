/* A layer starts with one value for each sample, the root's, and has one more place to keep another. A group of steps
 * fits if those two places and one earlier map are enough, and nothing else reads what is between them. */
#include "lower.h"

#define MAX_CANDIDATES 24

/* The root, and then steps in their order. */
typedef struct Group {
    Piece *members[MAX_CANDIDATES + 1];
    int count;
} Group;

static bool has(const Group *group, const Piece *piece)
{
    for (int i = 0; i < group->count; i++) {
        if (group->members[i] == piece)
            return true;
    }
    return false;
}

static int reads_from(const Group *group, int first, const Piece *piece)
{
    int reads = 0;
    for (int i = first; i < group->count; i++) {
        for (int k = 0; k < group->members[i]->input_count; k++)
            reads += group->members[i]->inputs[k] == piece;
    }
    return reads;
}

/* A repeated operand has other channels, so it can come only from memory. */
static bool is_at_hand(const Group *group, const Piece *step, int input)
{
    return has(group, step->inputs[input]) && (!input || step->operand_repeat == 1);
}

static Group find_candidates(Job *job, Piece *root, Piece *first)
{
    Group group = {{root}, 1};
    for (Piece *piece = first; piece && group.count <= MAX_CANDIDATES; piece = piece->next) {
        job_spend(job, group.count);
        if (piece->kind != PIECE_STEP || !piece->readers || piece->is_placed)
            continue;
        bool follows = false, is_ready = true;
        for (int i = 0; i < piece->input_count; i++) {
            follows |= is_at_hand(&group, piece, i);
            is_ready &= is_at_hand(&group, piece, i) || piece->inputs[i]->is_placed;
        }
        if (follows && is_ready)
            group.members[group.count++] = piece;
    }
    return group;
}

static Group leading_to(const Group *candidates, int last)
{
    Group backwards = {{candidates->members[last]}, 1}, group = {{candidates->members[0]}, 1};
    for (int i = last - 1; i > 0; i--) {
        if (reads_from(&backwards, 0, candidates->members[i]))
            backwards.members[backwards.count++] = candidates->members[i];
    }
    while (backwards.count)
        group.members[group.count++] = backwards.members[--backwards.count];
    return group;
}

/* A root that is in memory already may have any readers. */
static bool is_private(const Group *group)
{
    for (int i = group->members[0]->is_placed; i < group->count - 1; i++) {
        if (reads_from(group, 1, group->members[i]) != group->members[i]->readers)
            return false;
    }
    return true;
}

typedef struct Program {
    FusedSteps fused;
    const Piece *value, *saved;
} Program;

static bool add_step(Program *program, Step step)
{
    if (program->fused.count == LAYER_MAX_STEPS)
        return false;
    program->fused.steps[program->fused.count++] = step;
    return true;
}

static bool use_map(FusedSteps *fused, const Piece *operand, int repeat)
{
    if (fused->operand && (fused->operand != operand || fused->operand_repeat != repeat))
        return false;
    fused->operand = operand;
    fused->operand_repeat = repeat;
    return true;
}

static bool add_member(Program *program, const Group *group, int index)
{
    const Piece *piece = group->members[index];
    const bool has_two = piece->input_count > 1;
    const bool is_reversed = has_two && is_at_hand(group, piece, 1) && piece->inputs[0] != program->value &&
                             (piece->inputs[1] == program->value || !is_at_hand(group, piece, 0));
    const Piece *main = piece->inputs[is_reversed], *other = has_two ? piece->inputs[!is_reversed] : NULL;
    if (main != program->value) {
        if (main != program->saved || !add_step(program, (Step){STEP_SWAP}))
            return false;
        program->saved = program->value;
    }
    if (main != program->saved && (other == main || reads_from(group, index + 1, main))) {
        if (!add_step(program, (Step){STEP_SAVE}))
            return false;
        program->saved = main;
    }
    Step step = piece->step;
    if (is_reversed)
        step.action = step_reversed(step.action);
    if (other && other == program->saved && is_at_hand(group, piece, !is_reversed))
        step.operand = OPERAND_SAVED;
    else if (other && !(other->is_placed && use_map(&program->fused, other, piece->operand_repeat)))
        return false;
    program->value = piece;
    return add_step(program, step);
}

static bool compile(const Group *group, FusedSteps *fused)
{
    Program program = {{.operand_repeat = 1, .last = group->members[group->count - 1]}, group->members[0]};
    for (int i = 1; i < group->count; i++) {
        if (!add_member(&program, group, i))
            return false;
    }
    *fused = program.fused;
    return true;
}

FusedSteps pieces_fuse_steps(Job *job, Piece *first)
{
    Piece *root = first->kind == PIECE_STEP ? first->inputs[0] : first;
    const Group candidates = find_candidates(job, root, first);
    FusedSteps fused = {.operand_repeat = 1, .last = first};
    for (int last = candidates.count - 1; last > 0; last--) {
        const Group group = leading_to(&candidates, last);
        if (has(&group, first) && is_private(&group) && compile(&group, &fused)) {
            for (int i = 1; i < group.count; i++)
                group.members[i]->is_placed = true;
            break;
        }
    }
    first->is_placed = true;
    return fused;
}
