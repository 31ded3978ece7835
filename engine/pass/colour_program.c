#include "colour_program.h"

#include <math.h>
#include <string.h>

#include <libavutil/mem.h>

#include "kernels/pass/colour_peak.h"

static int find_table(const ColourProgram *program, const ColourTable *recipe)
{
    for (int slot = 0; slot < PASS_MAX_STEPS; slot++) {
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a NaN must equal itself here */
        if (!memcmp(&program->tables[slot].recipe, recipe, sizeof(*recipe)))
            return slot;
    }
    return -1;
}

/* A table takes the place of one like it, so that no memory is allocated and a disabled filter's tables stay. */
static int spare_slot(const ColourProgram *program, const bool *needed, const ColourTable *recipe)
{
    int best = 0;
    int best_score = -1;
    for (int slot = 0; slot < PASS_MAX_STEPS; slot++) {
        const ColourTable *held = &program->tables[slot].recipe;
        const bool is_like = held->fill == recipe->fill && program->tables[slot].buffer.size >= recipe->size;
        const int score = is_like ? 2 : !held->fill;
        if (!needed[slot] && score > best_score) {
            best = slot;
            best_score = score;
        }
    }
    return best;
}

static int store_table(StoredTable *table, GpuStream *stream, const ColourStep *step)
{
    const ColourTable *recipe = &step->table;
    void *data = av_mallocz(recipe->size);
    if (!data)
        return AVERROR(ENOMEM);
    recipe->fill(recipe, step->source ? step->source->data : NULL, data);
    const int status = gpu_buffer_write(stream, &table->buffer, data, recipe->size);
    av_free(data);
    table->recipe = status < 0 ? (ColourTable){0} : *recipe;
    return status;
}

int colour_program_update(ColourProgram *program, GpuStream *stream, const ColourSteps *steps)
{
    bool needed[PASS_MAX_STEPS] = {0};
    for (int i = 0; i < steps->count; i++) {
        const int slot = steps->at[i].table.fill ? find_table(program, &steps->at[i].table) : -1;
        if (slot >= 0)
            needed[slot] = true;
    }
    /* Steps without a table of their own get the curve that the last measurement made. */
    DeviceAddress measured = 0;
    for (int i = 0; i < steps->count; i++) {
        const ColourTable *recipe = &steps->at[i].table;
        program->addresses[i] = measured;
        if (!recipe->fill)
            continue;
        int slot = find_table(program, recipe);
        if (slot < 0) {
            needed[slot = spare_slot(program, needed, recipe)] = true;
            const int status = store_table(&program->tables[slot], stream, &steps->at[i]);
            if (status < 0)
                return status;
        }
        program->addresses[i] = program->tables[slot].buffer.address;
        if (steps->at[i].kind == COLOUR_OP_MEASURE)
            measured = program->addresses[i] + sizeof(PeakState);
    }
    program->steps = steps;
    return 0;
}

void colour_program_free(ColourProgram *program, GpuStream *stream)
{
    for (int i = 0; i < PASS_MAX_STEPS; i++)
        gpu_buffer_free(stream, &program->tables[i].buffer);
    *program = (ColourProgram){0};
}

/* Maps are put off and merged for as long as nothing between them can clip. */
typedef struct Linker {
    ColourParams *params;
    Affine pending;
    double low[3], high[3]; /* what the values that `pending` takes can be */
    enum ColourOpKind pending_kind;
    bool needs_alpha;
    bool alpha_is_settled; /* later changes need operations of their own */
    double opaque;         /* the stored sample */
} Linker;

static bool can_clip(const Linker *linker)
{
    for (int row = 0; row < 3; row++) {
        const double *weights = linker->pending.at[row];
        double low = weights[3];
        double high = weights[3];
        for (int i = 0; i < 3; i++) {
            low += fmin(weights[i] * linker->low[i], weights[i] * linker->high[i]);
            high += fmax(weights[i] * linker->low[i], weights[i] * linker->high[i]);
        }
        if (!(low > -1e-9 && high < 1 + 1e-9))
            return true;
    }
    return false;
}

static void set_bounds(Linker *linker, enum ColourOpKind kind)
{
    const bool is_cube = colour_traits(kind) & STEP_READS_CUBE;
    const bool is_unbounded = colour_traits(kind) & STEP_UNBOUNDED;
    for (int i = 0; i < 3; i++) {
        linker->low[i] = is_unbounded ? -1e30 : is_cube ? CUBE_LOW : 0;
        linker->high[i] = is_unbounded ? 1e30 : is_cube ? CUBE_HIGH : 1;
    }
}

/* Every list reaches its first other operation through a clip, which is the kernel's `enter`. */
static void emit(Linker *linker, const ColourStep *step, DeviceAddress table)
{
    ColourParams *params = linker->params;
    const int index = params->op_count++;
    if (index >= 0)
        params->ops[index] = (ColourOp){table, step->kind, step->count, {0}};
    affine_store(step->map, (float(*)[4])(index < 0 ? params->enter : params->ops[index].values));
    set_bounds(linker, step->kind);
    linker->pending = affine_scaling(1, 0);
}

static void start_alpha(Linker *linker, const ColourSteps *steps, const Image *in, const Image *out)
{
    linker->needs_alpha = out->layout.has_alpha || colour_steps_any(steps, STEP_MIXES_ALPHA);
    linker->opaque = in->components[ALPHA].scale;
    const bool is_read = linker->needs_alpha && in->layout.has_alpha;
    linker->params->in[ALPHA] = is_read ? in->components[ALPHA].grid : (SampleGrid){0};
    linker->params->alpha_gain = is_read ? (float)(1 / linker->opaque) : 0;
    linker->params->alpha_bias = is_read ? 0 : 1;
}

/* Every kernel levels alpha as it reads it. Returns whether that leaves nothing of the step to do. */
static bool absorb_alpha(Linker *linker, const ColourStep *step)
{
    ColourParams *params = linker->params;
    const unsigned traits = colour_traits(step->kind) | step->traits;
    if (traits & STEP_ON_ALPHA && !linker->needs_alpha)
        return true;
    if (step->kind != COLOUR_OP_ALPHA_LEVELS || linker->alpha_is_settled) {
        linker->alpha_is_settled |= !!(traits & (STEP_ON_ALPHA | STEP_MIXES_ALPHA));
        return false;
    }
    params->alpha_gain = (float)(params->alpha_gain * step->values[0]);
    params->alpha_bias = (float)(params->alpha_bias * step->values[0] + step->values[1]);
    const double top = params->alpha_gain * linker->opaque + params->alpha_bias;
    linker->alpha_is_settled = fmin(top, params->alpha_bias) < -1e-6 || fmax(top, params->alpha_bias) > 1 + 1e-6;
    return true;
}

void colour_program_link(const ColourProgram *program, const Image *in, const Image *out, ColourParams *params)
{
    Linker linker = {params, affine_then(affine_of(image_gains(in)), affine_inverse(matrix_or_bt2020(in->matrix)))};
    const double highest = ((1 << in->layout.depth) - 1) << in->layout.shift;
    for (int i = 0; i < 3; i++) {
        params->zero[i] = (float)in->components[i].zero;
        linker.low[i] = -in->components[i].zero;
        linker.high[i] = highest - in->components[i].zero;
    }

    params->op_count = -1;
    const Affine identity = affine_scaling(1, 0);
    const ColourSteps *steps = program->steps;
    start_alpha(&linker, steps, in, out);
    for (int i = 0; i < steps->count; i++) {
        const ColourStep *step = &steps->at[i];
        if (absorb_alpha(&linker, step))
            continue;
        if (colour_traits(step->kind) & STEP_IS_MAP) {
            linker.pending = affine_then(linker.pending, step->map);
            linker.pending_kind = step->kind;
            if (step->kind == COLOUR_OP_CLIP && can_clip(&linker))
                emit(&linker, &(ColourStep){COLOUR_OP_CLIP, .map = linker.pending}, 0);
            continue;
        }
        if (!affine_same(linker.pending, identity))
            emit(&linker, &(ColourStep){linker.pending_kind, .map = linker.pending}, 0);
        emit(&linker, step, program->addresses[i]);
    }

    const Affine leave = affine_then(affine_then(linker.pending, matrix_or_bt2020(out->matrix)), image_encoding(out));
    const int last = params->op_count - 1;
    /* Writing clips anyway. */
    if (affine_same(leave, identity) && (last == -1 || (last >= 0 && params->ops[last].kind == COLOUR_OP_CLIP))) {
        memcpy(params->leave, last < 0 ? params->enter : params->ops[last].values, sizeof(params->leave));
        params->op_count--;
    } else {
        affine_store(leave, (float(*)[4])params->leave);
    }
}
