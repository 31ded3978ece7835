#include "tables.h"

#include <math.h>
#include <string.h>

#include <libavutil/intfloat.h>
#include <libavutil/macros.h>

#include "video/half.h"

#define TABLE_ALIGNMENT 128

typedef struct Packer {
    uint8_t *memory;
    size_t used;
} Packer;

/* Returns NULL while measuring. */
static void *add_table(Packer *packer, size_t *place, size_t bytes)
{
    *place = packer->used;
    packer->used += FFALIGN(bytes, TABLE_ALIGNMENT);
    return packer->memory ? packer->memory + *place : NULL;
}

/* One for each channel, and `otherwise` where there are no `values`. */
static void add_floats(Packer *packer, size_t *place, const float *values, float otherwise, int channels)
{
    float *table = add_table(packer, place, sizeof(float) * CELL_CHANNELS * groups_in(channels));
    for (int i = 0; table && i < channels; i++)
        table[i] = values ? values[i] : otherwise;
}

static void add_constants(Packer *packer, const Layer *layer, LayerTables *tables)
{
    const Step *steps = layer->steps + tables->first_step;
    const int count = layer->step_count - tables->first_step;
    const int channels = layer->shape.channels;
    float *table = add_table(packer, &tables->constants, sizeof(float) * CELL_CHANNELS * groups_in(channels) * count);
    for (int step = 0; table && step < count; step++) {
        for (int i = 0; steps[step].operand == OPERAND_CONSTANTS && i < channels; i++)
            table[(i / CELL_CHANNELS * count + step) * CELL_CHANNELS + i % CELL_CHANNELS] = steps[step].constants[i];
    }
}

static void add_spreads(Packer *packer, const Layer *layer, LayerTables *tables)
{
    const int channels = layer->shape.channels;
    Spread *spreads = add_table(packer, &tables->spreads, sizeof(*spreads) * groups_in(channels));
    for (int i = 0; spreads && i < channels; i++) {
        Spread *spread = &spreads[i / CELL_CHANNELS];
        const int source = i / layer->operand_repeat;
        const int word = i % CELL_CHANNELS / 2;
        spread->selectors[word] |= (0x10 + source % 4 * 0x22) << i % 2 * 8;
        spread->masks[source / 4 % 2][word] |= 0xFFFFU << i % 2 * 16;
    }
}

static void add_weights(Packer *packer, const Layer *layer, int in_channels, bool as_halves, LayerTables *tables)
{
    const Convolution *convolution = &layer->convolution;
    const int outputs = layer->shape.channels;
    const int outputs_each = outputs / convolution->groups;
    const int inputs_each = in_channels / convolution->groups;
    const int chunk_channels = (as_halves ? MATRIX_CHUNK : PLAIN_CHUNK) * CELL_CHANNELS;
    const int taps = convolution->x.size * convolution->y.size;

    int32_t firsts[NETWORK_MAX_CHANNELS / CELL_CHANNELS];
    tables->chunks = (outputs + chunk_channels - 1) / chunk_channels;
    tables->reach = 0;
    for (int i = 0; i < tables->chunks; i++) {
        const int last_output = FFMIN((i + 1) * chunk_channels, outputs) - 1;
        firsts[i] = i * chunk_channels / outputs_each * inputs_each / CELL_CHANNELS;
        tables->reach = FFMAX(tables->reach, groups_in((last_output / outputs_each + 1) * inputs_each) - firsts[i]);
    }
    int32_t *first = add_table(packer, &tables->firsts, sizeof(*first) * tables->chunks);
    void *table = add_table(packer, &tables->weights,
                            (size_t)groups_in(outputs) * taps * tables->reach * WEIGHT_BLOCK * (as_halves ? 2 : 4));
    if (!table)
        return;
    for (int i = 0; i < tables->chunks; i++)
        first[i] = FFMIN(firsts[i], groups_in(in_channels) - tables->reach);

    const float *weight = convolution->weights;
    for (int out = 0; out < outputs; out++) {
        const int start = out / outputs_each * inputs_each - first[out / chunk_channels] * CELL_CHANNELS;
        for (int in = start; in < start + inputs_each; in++) {
            for (int tap = 0; tap < taps; tap++, weight++) {
                const size_t block = (size_t)(out / CELL_CHANNELS * taps + tap) * tables->reach + in / CELL_CHANNELS;
                const size_t at = block * WEIGHT_BLOCK + out % CELL_CHANNELS * CELL_CHANNELS + in % CELL_CHANNELS;
                if (as_halves)
                    ((uint16_t *)table)[at] = nearest_half(*weight);
                else
                    ((float *)table)[at] = *weight;
            }
        }
    }
}

static void add_taps(Packer *packer, size_t *place, const Taps *taps, int positions)
{
    uint32_t(*table)[2] = add_table(packer, place, sizeof(*table) * positions * taps->count);
    for (int i = 0; table && i < positions * taps->count; i++) {
        table[i][0] = taps->places[i];
        table[i][1] = av_float2int(taps->weights[i]);
    }
}

static void add_picks(Packer *packer, const Layer *layer, LayerTables *tables)
{
    const int channels = layer->shape.channels;
    const int groups = groups_in(channels);
    const int places = layer->rearrangement.up * layer->rearrangement.up;
    uint32_t(*cells)[CELL_CHANNELS] = add_table(packer, &tables->picks, sizeof(*cells) * places * groups);
    for (int cell = 0; cells && cell < places * groups; cell++) {
        const int start = cell % groups * CELL_CHANNELS;
        const Pick *picks = layer->rearrangement.picks + cell / groups * channels + start;
        bool is_whole = picks->input >= 0 && picks->channel % CELL_CHANNELS == 0;
        for (int i = 0; i < CELL_CHANNELS; i++) {
            const bool is_used = start + i < channels;
            cells[cell][i] = is_used && picks[i].input >= 0
                                 ? PACK_PICK(picks[i].input, picks[i].channel, picks[i].x, picks[i].y)
                                 : PACK_PICK(PICK_NOTHING, 0, 0, 0);
            is_whole &= !is_used || cells[cell][i] == cells[cell][0] + i;
        }
        cells[cell][0] |= is_whole ? PICK_WHOLE_CELL : 0;
    }
}

static void add_layer(Packer *packer, const Network *network, const Stage *stage, int index, LayerTables *tables)
{
    const Layer *layer = &network->layers[index];
    const MapShape *shape = &layer->shape;
    tables->first_step = stage->chain && chain_activates(layer);
    add_constants(packer, layer, tables);
    if (layer->operand >= 0 && layer->operand_repeat > 1)
        add_spreads(packer, layer, tables);
    if (layer->kind == LAYER_CONVOLUTION) {
        const bool leaks = tables->first_step && layer->steps->action == STEP_LEAK;
        add_weights(packer, layer, network_map(network, layer->inputs[0])->channels, stage->tensor_cores, tables);
        add_floats(packer, &tables->biases, layer->convolution.biases, 0, shape->channels);
        add_floats(packer, &tables->slopes, leaks ? layer->steps->constants : NULL, 1, shape->channels);
    } else if (layer->kind == LAYER_SAMPLING) {
        add_taps(packer, &tables->taps_x, &layer->sampling.x, shape->width);
        add_taps(packer, &tables->taps_y, &layer->sampling.y, shape->height);
    } else if (layer->kind == LAYER_REARRANGEMENT) {
        add_picks(packer, layer, tables);
    }
}

size_t network_tables(const Network *network, const Stage *stages, int stage_count, LayerTables *tables, void *memory)
{
    Packer packer = {memory, 0};
    for (const Stage *stage = stages; stage < stages + stage_count; stage++) {
        for (int i = stage->first; i < stage_output(stage); i++)
            add_layer(&packer, network, stage, i, &tables[i]);
    }
    return packer.used;
}
