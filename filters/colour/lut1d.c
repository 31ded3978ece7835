/* lut1d_cuvf: a curve for each of red, green and blue, from a file. */
#include <libavutil/mem.h>

#include "engine/colour/code_table.h"
#include "engine/options.h"
#include "video/lut/lut.h"

#define STOCK_DEFAULT_SIZE 32 /* of the identity that it has without a file */

enum { NEAREST, LINEAR, CUBIC, COSINE, SPLINE };

typedef struct Lut1d {
    TableFilter base;
    char *path; /* until it has been read */
    int interpolation;
    Lut lut;
} Lut1d;

#define STATE Lut1d
static const AVOption options[] = {
    OPTION_STRING("file", path, NULL, "a .cube, .1dlut or .csp file", RUNTIME),
    OPTION_CHOICE("interp", interpolation, "interp", LINEAR, NEAREST, SPLINE, "interpolation", RUNTIME),
    CHOICE("interp", "nearest", NEAREST),
    CHOICE("interp", "linear", LINEAR),
    CHOICE("interp", "cosine", COSINE),
    CHOICE("interp", "cubic", CUBIC),
    CHOICE("interp", "spline", SPLINE),
    COMMON_OPTIONS,
};

static double entry_at(const LutTable *curves, int size, int channel, int index)
{
    index = av_clip(index, 0, size - 1);
    return curves->size ? curves->entries[index][channel] : index / (size - 1.0);
}

static double value_at(const Lut1d *self, int size, int channel, double place)
{
    double around[4];
    for (int i = 0; i < 4; i++)
        around[i] = entry_at(&self->lut.curves, size, channel, (int)place + i - 1);
    const double rise = around[2] - around[1];
    const double t = place - floor(place);
    if (self->interpolation == NEAREST)
        return around[t < 0.5 ? 1 : 2];
    if (self->interpolation == COSINE)
        return around[1] + rise * (1 - cos(t * M_PI)) / 2;
    if (self->interpolation == LINEAR)
        return around[1] + rise * t;
    /* Both are Hermite curves. The spline's slopes are Catmull and Rom's, and the cubic's twice as steep. */
    const double tension = self->interpolation == SPLINE ? 0.5 : 1;
    const double leaving = tension * (around[2] - around[0]) - rise;
    const double arriving = tension * (around[3] - around[1]) - rise;
    return around[1] + t * (rise + (1 - t) * (leaving * (1 - t) - arriving * t));
}

/* The stock filter ignores where the domain starts, does not stretch a short one, and cuts fractions off. */
static int fill(void *state, const TableCodes *codes, int channel, float *results)
{
    const Lut1d *self = state;
    const LutTable *curves = &self->lut.curves;
    const bool as_stock = self->base.base.gpu.filter.as_stock;
    if (channel == ALPHA || (!curves->size && !as_stock))
        return 0;
    const int size = curves->size ? curves->size : STOCK_DEFAULT_SIZE;
    const double span = (double)curves->max[channel] - curves->min[channel];
    for (int code = 0; code <= codes->highest; code++) {
        const double input = (double)code / codes->highest;
        const double place = as_stock ? input / fmax(span, 1) : av_clipd((input - curves->min[channel]) / span, 0, 1);
        const double result = av_clipd(value_at(self, size, channel, place * (size - 1)), 0, 1) * codes->highest;
        results[code] = as_stock ? floorf((float)result) : (float)result;
    }
    return 0;
}

static int init(void *state, PassOutput *output)
{
    (void)output;
    table_filter_start_curves(state, fill);
    return 0;
}

static int load(Lut1d *self)
{
    const Filter *filter = &self->base.base.gpu.filter;
    Lut lut;
    int status = lut_load(&lut, self->path, filter->log);
    if (filter->as_stock && status != AVERROR(ENOMEM) && (status < 0 || lut.misleads_stock))
        status = FILTER_ERROR(filter, "Its file would be read differently.");
    else if (status >= 0 && lut.cube.size)
        status = FILTER_ERROR(filter, "The file %s has a 3D table: use lut3d_cuvf.", self->path);
    if (status >= 0) {
        FFSWAP(Lut, self->lut, lut);
        av_freep(&self->path);
    }
    lut_free(&lut);
    return status;
}

static int shape(void *state, Pass *pass)
{
    Lut1d *self = state;
    const int status = self->path ? load(self) : 0;
    return status < 0 ? status : table_filter_shape(state, pass);
}

static void uninit(void *state)
{
    lut_free(&((Lut1d *)state)->lut);
    table_filter_uninit(state);
}

const GpuFilterType lut1d_filter =
    PASS_FILTER("lut1d_cuvf", "Apply a 1D look-up table on the GPU.", options, FILTER_TIMELINE, .init = init,
                .uninit = uninit, .shape = shape, .describe = table_filter_describe);

static int adapt(Swap *swap)
{
    return swap_check_file(swap, "file");
}

const Twin lut1d_twin = {"lut1d", &lut1d_filter.type, FOLLOWS_SIZE, adapt};
