#include "launches.h"

#include <libavutil/macros.h>

static Ending ending_of(const LaunchContext *context, int index)
{
    const Layer *layer = &context->network->layers[index];
    const LayerTables *tables = &context->tables[index];
    Ending ending = {.out = context->views[index + 1],
                     .constants = context->table_memory + tables->constants,
                     .step_count = layer->step_count - tables->first_step};
    if (layer->operand >= 0) {
        ending.operand = context->views[layer->operand];
        ending.operand_repeat = layer->operand_repeat;
        ending.spreads = context->table_memory + tables->spreads;
    }
    for (int i = 0; i < ending.step_count; i++) {
        const Step *step = &layer->steps[tables->first_step + i];
        ending.steps |= PACK_STEP(i, step->action, step->operand);
    }
    return ending;
}

/* The step that has a gate's constants, whichever factor comes first, or 0 for any other ending. */
static int gate_step(const Ending *ending)
{
    const uint64_t sum = PACK_STEP(0, STEP_ADD, OPERAND_MAP);
    const uint64_t swap = PACK_STEP(0, STEP_SWAP, OPERAND_NONE);
    const uint64_t weight = PACK_STEP(0, STEP_SIGMOID, OPERAND_NONE) | PACK_STEP(1, STEP_SUBTRACT, OPERAND_CONSTANTS);
    const uint64_t ends = PACK_STEP(0, STEP_SAVE, OPERAND_NONE) | PACK_STEP(5, STEP_MULTIPLY, OPERAND_SAVED);
    if (ending->steps == (ends | sum << 8 | swap << 16 | weight << 24))
        return 4;
    return ending->steps == (ends | weight << 8 | swap << 24 | sum << 32) ? 2 : 0;
}

static GpuGrid grid_over(const MapView *out, int columns, int rows, int layers)
{
    return (GpuGrid){blocks_for(out->area.right - out->area.left, columns),
                     blocks_for(out->area.bottom - out->area.top, rows), 32, rows, layers};
}

/* As many blocks as run at once, since each loads the weights and has rows to fill up. */
static int launch_chain(const Stage *stage, const LaunchContext *context, const Ending *ending, GpuStream *stream)
{
    const ChainShape *shape = stage->chain;
    const Layer *layers = context->network->layers + stage->first;
    const DeviceAddress memory = context->table_memory;
    ChainParams params = {.ending = *ending,
                          .in = context->views[layers->inputs[0]],
                          .width = layers->shape.width,
                          .height = layers->shape.height,
                          .link_count = stage->count,
                          .gate_step = gate_step(ending),
                          .only_adds = ending->steps == PACK_STEP(0, STEP_ADD, OPERAND_MAP)};
    for (int i = 0; i < stage->count; i++) {
        const LayerTables *tables = &context->tables[stage->first + i];
        params.links[i] = (ChainLink){memory + tables->weights,
                                      memory + tables->biases,
                                      memory + tables->slopes,
                                      tables->reach,
                                      groups_in(layers[i].shape.channels),
                                      chain_activates(&layers[i]) && layers[i].steps->action == STEP_SILU};
    }
    const MapArea *area = &ending->out.area;
    const int warps = CHAIN_MOVERS + shape->slices * stage->count;
    const int parts = blocks_for(groups_in(ending->out.channels), shape->groups);
    const int resident = shape->warps / warps;
    params.strips = blocks_for(area->right - area->left, CHAIN_STRIP_COLUMNS(stage->count));
    const int rows = params.strips * (area->bottom - area->top);
    params.rows = blocks_for(rows, FFMAX(context->multiprocessors * resident / parts, 1));
    return gpu_launch(stream, stage->kernel, (GpuGrid){blocks_for(rows, params.rows), parts, 32, warps}, &params);
}

int stage_launch(const Stage *stage, const LaunchContext *context, GpuStream *stream)
{
    const Layer *layer = &context->network->layers[stage->first];
    const LayerTables *tables = &context->tables[stage->first];
    const DeviceAddress memory = context->table_memory;
    const MapView *in = &context->views[layer->inputs[0]];
    const Ending ending = ending_of(context, stage_output(stage) - 1);
    if (!ending.out.area.right)
        return 0;
    if (stage->chain)
        return launch_chain(stage, context, &ending, stream);

    if (layer->kind == LAYER_CONVOLUTION) {
        const ConvolveParams params = {ending,
                                       *in,
                                       memory + tables->weights,
                                       memory + tables->biases,
                                       memory + tables->firsts,
                                       layer->convolution.x,
                                       layer->convolution.y,
                                       tables->reach,
                                       tables->chunks};
        GpuGrid grid = grid_over(&ending.out, stage->tensor_cores ? MATRIX_COLUMNS : PLAIN_COLUMNS, CONVOLVE_ROWS, 1);
        grid.blocks_x *= tables->chunks;
        return gpu_launch(stream, stage->kernel, grid, &params);
    }
    const GpuGrid cells = grid_over(&ending.out, CELL_THREADS_X, CELL_THREADS_Y, groups_in(ending.out.channels));
    if (layer->kind == LAYER_SAMPLING) {
        const Sampling *sampling = &layer->sampling;
        const SampleParams params = {ending,
                                     *in,
                                     memory + tables->taps_x,
                                     memory + tables->taps_y,
                                     sampling->x.count,
                                     sampling->y.count,
                                     sampling->maximum,
                                     sampling->fill};
        return gpu_launch(stream, stage->kernel, cells, &params);
    }
    if (layer->kind == LAYER_REARRANGEMENT) {
        RearrangeParams params = {.ending = ending,
                                  .picks = memory + tables->picks,
                                  .up = layer->rearrangement.up,
                                  .down = layer->rearrangement.down};
        for (int i = 0; i < layer->input_count; i++)
            params.in[i] = context->views[layer->inputs[i]];
        return gpu_launch(stream, stage->kernel, cells, &params);
    }
    return gpu_launch(stream, stage->kernel, cells, &(CopyParams){ending, *in});
}
