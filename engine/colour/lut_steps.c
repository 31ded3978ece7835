#include "lut_steps.h"

#include <math.h>
#include <string.h>

#include <libavutil/mem.h>

#include "video/curve_table.h"

/* A cube's 15 bits span its outputs, so absurd ones must not spread them thin. */
#define LOWEST_CUBE_OUTPUT (-4)
#define HIGHEST_CUBE_OUTPUT 12

typedef struct Span {
    double low, high;
} Span;

typedef struct LoadedLut {
    Lut lut;
    Span curve_outputs, cube_outputs;
} LoadedLut;

/* A table's variant is its LoadedLut's address, and above that the matrix whose luma it has. */
#define VARIANT_MATRIX_SHIFT 56

static size_t cube_points(const LutTable *cube)
{
    return (size_t)cube->size * cube->size * cube->size;
}

static Span outputs_of(const LutTable *table, size_t points)
{
    Span span = {0, 1};
    for (size_t i = 0; i < 3 * points; i++) {
        span.low = FFMIN(span.low, table->entries[i / 3][i % 3]);
        span.high = FFMAX(span.high, table->entries[i / 3][i % 3]);
    }
    return span;
}

static void free_loaded(void *opaque, uint8_t *data)
{
    (void)opaque;
    lut_free(&((LoadedLut *)data)->lut);
    av_free(data);
}

int lut_steps_load(AVBufferRef **loaded, const char *path, void *log)
{
    LoadedLut *self = av_mallocz(sizeof(*self));
    if (!self || !(*loaded = av_buffer_create((uint8_t *)self, sizeof(*self), free_loaded, NULL, 0))) {
        av_free(self);
        return AVERROR(ENOMEM);
    }
    const int status = lut_load(&self->lut, path, log);
    if (status < 0) {
        av_buffer_unref(loaded);
        return status;
    }
    self->curve_outputs = outputs_of(&self->lut.curves, self->lut.curves.size);
    const Span span = outputs_of(&self->lut.cube, cube_points(&self->lut.cube));
    self->cube_outputs = (Span){FFMAX(span.low, LOWEST_CUBE_OUTPUT), FFMIN(span.high, HIGHEST_CUBE_OUTPUT)};
    return 0;
}

const Lut *lut_steps_table(const AVBufferRef *loaded)
{
    return &((const LoadedLut *)loaded->data)->lut;
}

static double place_in(Span span, double value)
{
    return av_clipd((value - span.low) / (span.high - span.low), 0, 1);
}

static void fill_curves(const ColourTable *table, const void *source, void *data)
{
    (void)table;
    const LoadedLut *self = source;
    const LutTable *curves = &self->lut.curves;
    const double intervals = curves->size - 1;
    CurvePiece *piece = data;
    for (int component = 0; component < 3; component++) {
        for (int i = 0; i < curves->size; i++) {
            const int next = FFMIN(i + 1, curves->size - 1);
            *piece++ =
                curve_piece_through(i / intervals, place_in(self->curve_outputs, curves->entries[i][component]),
                                    next / intervals, place_in(self->curve_outputs, curves->entries[next][component]));
        }
    }
}

/* The float from 2 to 4 with this lowest byte that is nearest to a place between CUBE_LOW and CUBE_HIGH. */
static uint32_t cube_word(double place, uint32_t low_byte)
{
    const double steps = 1 + place * ((CUBE_HIGH - CUBE_LOW) / CUBE_STEP);
    return 0x40000000 | (uint32_t)lrint(steps - low_byte / 256.0) << 8 | low_byte;
}

void cube_set_point(uint32_t words[2], const double places[3])
{
    const uint32_t blue = cube_word(places[2], 0);
    words[0] = cube_word(places[0], blue >> 16 & 0xFF);
    words[1] = cube_word(places[1], blue >> 8 & 0xFF);
}

static void fill_cube(const ColourTable *table, const void *source, void *data)
{
    const LoadedLut *self = source;
    const int size = self->lut.cube.size;
    const Affine codes = matrix_or_bt2020((enum AVColorSpace)(table->variant >> VARIANT_MATRIX_SHIFT));
    uint32_t(*points)[2] = data;
    float *lumas = size <= CUBE_MOST_WITH_LUMA ? (float *)(points + CUBE_POINTS(size)) : NULL;
    for (size_t i = 0; i < cube_points(&self->lut.cube); i++) {
        const float *entry = self->lut.cube.entries[i];
        double places[3];
        double luma = 0;
        for (int c = 0; c < 3; c++) {
            places[c] = place_in(self->cube_outputs, entry[c]);
            luma += codes.at[0][c] * (CUBE_LOW + places[c] * (CUBE_HIGH - CUBE_LOW));
        }
        cube_set_point(points[i], places);
        if (lumas)
            lumas[i] = (float)luma;
    }
}

/* Wraps the lookup in the maps from the table's domain and from what the kernel `gives` to the table's outputs. */
static void add_lookup(ColourSteps *steps, const LutTable *table, ColourStep lookup, Span gives, Span outputs)
{
    Affine domain = {0};
    for (int i = 0; i < 3; i++) {
        domain.at[i][i] = 1 / ((double)table->max[i] - table->min[i]);
        domain.at[i][3] = -table->min[i] * domain.at[i][i];
    }
    colour_steps_map(steps, domain);
    colour_steps_clip(steps);
    lookup.values[0] = table->size - 1;
    lookup.table.variant |= (intptr_t)lookup.source->data;
    colour_steps_add(steps, lookup);
    const double gain = (outputs.high - outputs.low) / (gives.high - gives.low);
    colour_steps_map(steps, affine_scaling(gain, outputs.low - gain * gives.low));
}

void lut_steps_add(ColourSteps *steps, AVBufferRef *loaded, enum ColourOpKind lookup, enum AVColorSpace matrix)
{
    const LoadedLut *self = (const LoadedLut *)loaded->data;
    const LutTable *curves = &self->lut.curves;
    const LutTable *cube = &self->lut.cube;
    if (curves->size) {
        const size_t bytes = curves->size * sizeof(CurvePiece);
        const ColourStep step = {COLOUR_OP_CURVE, (int)bytes, .table = {fill_curves, 3 * bytes}, .source = loaded};
        add_lookup(steps, curves, step, (Span){0, 1}, self->curve_outputs);
    }
    if (cube->size) {
        const bool has_luma = cube->size <= CUBE_MOST_WITH_LUMA;
        const size_t bytes = CUBE_POINTS((size_t)cube->size) * (sizeof(uint32_t[2]) + has_luma * sizeof(float));
        ColourStep step = {lookup, cube->size, .table = {fill_cube, bytes, (int64_t)matrix << VARIANT_MATRIX_SHIFT},
                           .source = loaded};
        if (has_luma)
            memcpy(step.values + CUBE_LUMA_WEIGHTS, matrix_or_bt2020(matrix).at[0], 3 * sizeof(double));
        add_lookup(steps, cube, step, (Span){CUBE_LOW, CUBE_HIGH}, self->cube_outputs);
    }
}
