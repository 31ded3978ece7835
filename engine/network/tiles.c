#include "tiles.h"

#include <limits.h>

#include <libavutil/macros.h>

#define MAPS (NETWORK_MAX_LAYERS + 1)
#define LINE_CELLS 8 /* in a line of the cache */
#define SMALLEST_TILE 16
#define MOST_WORK 16 /* times that of an untiled run */

typedef struct Span {
    int start, end; /* empty unless end > start */
} Span;

static const Span nothing = {INT_MAX, 0};

static int extent_of(const MapShape *shape, bool down)
{
    return down ? shape->height : shape->width;
}

static void widen(Span *span, int start, int end)
{
    if (start < end)
        *span = (Span){FFMIN(span->start, start), FFMAX(span->end, end)};
}

static Span span_read(const Layer *layer, Span out, bool down)
{
    if (layer->kind == LAYER_CONVOLUTION) {
        const Window *window = down ? &layer->convolution.y : &layer->convolution.x;
        return (Span){out.start * window->stride - window->before,
                      (out.end - 1) * window->stride - window->before + (window->size - 1) * window->dilation + 1};
    }
    if (layer->kind == LAYER_REARRANGEMENT) {
        const Rearrangement *move = &layer->rearrangement;
        return (Span){out.start / move->up * move->down, ((out.end - 1) / move->up + 1) * move->down};
    }
    if (layer->kind == LAYER_COPY)
        return out;
    const Taps *taps = down ? &layer->sampling.y : &layer->sampling.x;
    Span in = nothing;
    for (int i = out.start * taps->count; i < out.end * taps->count; i++) {
        if (taps->places[i] >= 0)
            widen(&in, taps->places[i], taps->places[i] + 1);
    }
    return in;
}

/* Works back from one column or row of tiles, and returns its own span. */
static Span find_spans(const Tiling *tiling, const Network *network, bool down, int index, Span *spans)
{
    const int last = network->layer_count;
    const int extent = extent_of(network_map(network, last), down);
    const int size = down ? tiling->height : tiling->width;
    const Span tile = {index * size, FFMIN((index + 1) * size, extent)};
    for (int map = 0; map < last; map++)
        spans[map] = nothing;
    spans[last] = (Span){FFMAX(tile.start - tiling->margin, 0), FFMIN(tile.end + tiling->margin, extent)};
    for (int map = last; map >= 0; map--) {
        const Span out = spans[map];
        if (out.end <= out.start) {
            spans[map] = (Span){0, 0};
        } else if (map) {
            const Layer *layer = &network->layers[map - 1];
            const Span in = span_read(layer, out, down);
            const int limit = extent_of(network_map(network, layer->inputs[0]), down);
            for (int i = 0; i < layer->input_count; i++)
                widen(&spans[layer->inputs[i]], FFMAX(in.start, 0), FFMIN(in.end, limit));
            if (layer->operand >= 0)
                widen(&spans[layer->operand], out.start, out.end);
        }
    }
    return tile;
}

/* For each map along one axis: the most that a tile needs, and what all need together. */
typedef struct Needs {
    int most[MAPS];
    int64_t total[MAPS];
} Needs;

static void find_needs(const Tiling *tiling, const Network *network, bool down, Needs *needs)
{
    Span spans[MAPS];
    *needs = (Needs){0};
    for (int index = 0; index < (down ? tiling->rows : tiling->columns); index++) {
        find_spans(tiling, network, down, index, spans);
        for (int map = 0; map <= network->layer_count; map++) {
            const int skipped = down ? 0 : spans[map].start % LINE_CELLS;
            needs->most[map] = FFMAX(needs->most[map], skipped + spans[map].end - spans[map].start);
            needs->total[map] += spans[map].end - spans[map].start;
        }
    }
}

/* Sizes each map's place, and returns the work as a multiple of an untiled run's. */
static double size_places(Tiling *tiling, const Network *network)
{
    Needs across, down;
    find_needs(tiling, network, false, &across);
    find_needs(tiling, network, true, &down);
    double work = 0;
    double whole = 0;
    for (int map = 0; map <= network->layer_count; map++) {
        const MapShape *shape = network_map(network, map);
        const int groups = groups_in(shape->channels);
        MapPlace *place = &tiling->places[map];
        place->group_step = FFALIGN(across.most[map], LINE_CELLS) * CELL_BYTES;
        place->row_step = place->group_step * groups;
        place->bytes = (size_t)place->row_step * down.most[map];
        work += (double)groups * across.total[map] * down.total[map];
        whole += (double)groups * shape->width * shape->height;
    }
    return work / whole;
}

/* Each map takes the first gap among those that its stage or a later one still reads. */
static void assign_places(Tiling *tiling, const Network *network, const Stage *stages, int stage_count)
{
    int last_reader[MAPS] = {0};
    for (int index = 0; index < network->layer_count; index++) {
        const Layer *layer = &network->layers[index];
        for (int i = 0; i < layer->input_count; i++)
            last_reader[layer->inputs[i]] = index;
        if (layer->operand >= 0)
            last_reader[layer->operand] = index;
    }
    MapPlace *places = tiling->places;
    int live[MAPS] = {0}; /* in the order of their offsets */
    int live_count = 1;
    places[0].offset = 0;
    tiling->bytes = places[0].bytes;
    for (const Stage *stage = stages; stage < stages + stage_count; stage++) {
        int kept = 0;
        for (int i = 0; i < live_count; i++) {
            if (last_reader[live[i]] >= stage->first)
                live[kept++] = live[i];
        }
        MapPlace *own = &places[stage_output(stage)];
        int at = 0;
        for (own->offset = 0; at < kept && own->offset + own->bytes > places[live[at]].offset; at++)
            own->offset = places[live[at]].offset + places[live[at]].bytes;
        for (int i = kept; i > at; i--)
            live[i] = live[i - 1];
        live[at] = stage_output(stage);
        live_count = kept + 1;
        tiling->bytes = FFMAX(tiling->bytes, own->offset + own->bytes);
    }
}

/* Shortens tiles by at least a fifth, and makes them even. */
static void cut_finer(int extent, int *size, int *count)
{
    const int wanted = *count + 1 + *count / 4;
    *size = FFMIN(FFALIGN((extent + wanted - 1) / wanted, LINE_CELLS), FFALIGN(*size, LINE_CELLS) - LINE_CELLS);
    *count = (extent + *size - 1) / *size;
}

bool tiling_choose(Tiling *tiling, const Network *network, const Stage *stages, int stage_count, size_t scratch,
                   int margin)
{
    const MapShape *result = network_map(network, network->layer_count);
    *tiling = (Tiling){.width = result->width, .height = result->height, .columns = 1, .rows = 1, .margin = margin};
    size_t least = SIZE_MAX;
    while (size_places(tiling, network) <= MOST_WORK) {
        assign_places(tiling, network, stages, stage_count);
        if (tiling->bytes <= scratch)
            return true;
        least = FFMIN(least, tiling->bytes);
        if (FFMAX(tiling->width, tiling->height) <= SMALLEST_TILE)
            break;
        if (tiling->width > tiling->height)
            cut_finer(result->width, &tiling->width, &tiling->columns);
        else
            cut_finer(result->height, &tiling->height, &tiling->rows);
    }
    tiling->bytes = least;
    return false;
}

MapArea tiling_views(const Tiling *tiling, const Network *network, int column, int row, DeviceAddress scratch,
                     MapView *views)
{
    Span across[MAPS], down[MAPS];
    const Span x = find_spans(tiling, network, false, column, across);
    const Span y = find_spans(tiling, network, true, row, down);
    for (int map = 0; map <= network->layer_count; map++) {
        const MapPlace *place = &tiling->places[map];
        const MapArea area = {across[map].start, down[map].start, across[map].end, down[map].end};
        const size_t skipped = (size_t)area.top * place->row_step + (area.left - area.left % LINE_CELLS) * CELL_BYTES;
        views[map] = (MapView){scratch + place->offset - skipped, place->row_step, place->group_step,
                               area.right && area.bottom ? area : (MapArea){0}, network_map(network, map)->channels};
    }
    return (MapArea){x.start, y.start, x.end, y.end};
}
