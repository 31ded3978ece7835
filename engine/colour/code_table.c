#include "code_table.h"

#include <string.h>

#include <libavutil/mem.h>

#include "adjustment.h"
#include "engine/view.h"

static bool is_any_layout(const Layout *layout)
{
    return layout->depth;
}

static TableCodes codes_for(const TableFilter *self, const Video *in)
{
    Layout layout = self->origin;
    if (!layout.depth)
        layout_of(in->format, &layout);
    Video video = self->space == YUV_COMPONENTS ? codes_to_adjust(in).video : *in;
    const bool leaves_yuv = self->space == RGB_COMPONENTS && video_matrix(in) != AVCOL_SPC_RGB;
    const Layout planes = {.depth = layout.depth, .has_chroma = true};
    video = (Video){equivalent_format(&planes, is_any_layout), in->width, in->height,
                    .matrix = leaves_yuv ? AVCOL_SPC_RGB : video_matrix(&video),
                    .range = leaves_yuv || video_is_full_range(&video) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG};
    const int components = layout.has_alpha && !self->interpolates ? 4 : layout.has_chroma || leaves_yuv ? 3 : 1;
    return (TableCodes){video, (1 << layout.depth) - 1, components};
}

/* Returns whether any result differs from its code. */
static bool store_results(const TableFilter *self, const float *results, int highest, void *entries)
{
    const double unit = 1.0 / highest;
    bool differs = false;
    for (int code = 0; code <= highest; code++) {
        const int next = FFMIN(code + 1, highest);
        if (self->interpolates)
            ((CurvePiece *)entries)[code] =
                curve_piece_through(code * unit, results[code] * unit, next * unit, results[next] * unit);
        else
            ((float *)entries)[code] = (float)(results[code] * unit);
        differs |= results[code] != (float)code;
    }
    return differs;
}

static size_t component_bytes(const TableFilter *self, const TableCodes *codes)
{
    return (codes->highest + 1) * (self->interpolates ? sizeof(CurvePiece) : sizeof(float));
}

static int update(TableFilter *self, const Video *in)
{
    const TableCodes codes = codes_for(self, in);
    if (self->is_current && !memcmp(&codes, &self->codes, sizeof(codes)))
        return 0;
    const int count = FFMAX(codes.components, 3);
    const size_t bytes = component_bytes(self, &codes);
    AVBufferRef *table = ready_table_alloc(count * bytes);
    float *results = av_malloc_array(codes.highest + 1, sizeof(*results));
    bool changes[4] = {0};
    int status = table && results ? 0 : AVERROR(ENOMEM);
    for (int i = 0; status >= 0 && i < count; i++) {
        for (int code = 0; code <= codes.highest; code++)
            results[code] = (float)code;
        status = i < codes.components ? self->fill(self, &codes, i, results) : 0;
        changes[i] = store_results(self, results, codes.highest, (char *)((ReadyTable *)table->data)->data + i * bytes);
    }
    if (status >= 0) {
        FFSWAP(AVBufferRef *, self->table, table);
        self->codes = codes;
        self->is_current = true;
        self->changes_colours = changes[0] || changes[1] || changes[2];
        self->changes_alpha = changes[ALPHA];
    }
    av_buffer_unref(&table);
    av_free(results);
    return status;
}

void table_filter_start(TableFilter *self, enum TableSpace space, TableFill *fill)
{
    self->space = space;
    self->fill = fill;
    self->is_current = false;
}

void table_filter_start_curves(TableFilter *self, TableFill *fill)
{
    self->interpolates = !self->base.gpu.filter.as_stock;
    table_filter_start(self, RGB_COMPONENTS, fill);
}

int table_filter_shape(void *state, Pass *pass)
{
    return update(state, &pass->in);
}

int table_filter_describe(void *state, const AVFrame *frame, Pass *pass)
{
    TableFilter *self = state;
    layout_of(self->base.gpu.filter.as_stock ? pass->in.format : measured_video(frame, false).format, &self->origin);
    const int status = update(self, &pass->in);
    if (status < 0)
        return status;
    const int highest = self->codes.highest;
    ColourStep step = ready_table_step(COLOUR_OP_TABLE, highest, self->table);
    if (self->interpolates) {
        step = ready_table_step(COLOUR_OP_CURVE, (int)component_bytes(self, &self->codes), self->table);
        step.values[0] = highest;
    }
    if (self->changes_colours)
        colour_steps_on_codes(&pass->steps, &self->codes.video, step);
    if (self->changes_alpha)
        colour_steps_on_codes(&pass->steps, &pass->in, ready_table_step(COLOUR_OP_ALPHA_TABLE, highest, self->table));
    return 0;
}

void table_filter_uninit(void *state)
{
    av_buffer_unref(&((TableFilter *)state)->table);
}
