/* lut3d_cuvf: a look-up table from a file, straight on any format. */
#include "engine/colour/colour_tags.h"
#include "engine/colour/lut_steps.h"

#define STOCK_3DL_BITS 12
#define STOCK_3DL_SIZE 17

typedef struct Lut3d {
    PassFilter base;
    char *path;
    int lookup; /* counted from COLOUR_OP_NEAREST, as the twin counts */
    enum AVPixelFormat format;
    int matrix, range, dither;
    Retagging retagging;
    AVBufferRef *loaded;
} Lut3d;

#define STATE Lut3d
static const AVOption options[] = {
    OPTION_STRING("file", path, NULL, "a .cube or .3dl file"),
    OPTION_CHOICE("interp", lookup, "interp", 2, 0, 2, "interpolation", RUNTIME),
    CHOICE("interp", "nearest", 0),
    CHOICE("interp", "trilinear", 1),
    CHOICE("interp", "tetrahedral", 2),
    OPTION_CHOICE("out_primaries", retagging.primaries, "primaries", AVCOL_PRI_UNSPECIFIED, 1, AVCOL_PRI_EBU3213,
                  "the primaries that the table puts out"),
    PRIMARIES_CHOICES("primaries"),
    OPTION_CHOICE("out_transfer", retagging.transfer, "transfer", AVCOL_TRC_UNSPECIFIED, 1, AVCOL_TRC_ARIB_STD_B67,
                  "the transfer that the table puts out"),
    TRANSFER_CHOICES("transfer"),
    OPTION_CHOICE("out_color_matrix", matrix, "matrix", AVCOL_SPC_UNSPECIFIED, 1, AVCOL_SPC_BT2020_NCL,
                  "output matrix"),
    MATRIX_CHOICES("matrix"),
    OPTION_CHOICE("out_range", range, "range", AVCOL_RANGE_UNSPECIFIED, 0, AVCOL_RANGE_JPEG, "output range"),
    RANGE_CHOICES("range"),
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    DITHER_OPTION(dither),
    COMMON_OPTIONS,
};

static int init(void *state, PassOutput *output)
{
    Lut3d *self = state;
    output->format = self->format;
    output->matrix = self->matrix;
    output->range = self->range;
    return retagging_check(&self->retagging, self);
}

static void uninit(void *state)
{
    av_buffer_unref(&((Lut3d *)state)->loaded);
}

/* The stock filter takes every .3dl for 12 bits, ignores where a domain starts, and does not stretch a short one. */
static int check_as_stock(const Lut3d *self, int status)
{
    if (status < 0)
        return status == AVERROR(ENOMEM) ? status : FILTER_ERROR(self, "Its file would be read differently.");
    const Lut *lut = lut_steps_table(self->loaded);
    bool alike = !lut->curves.size && (!lut->bits || (lut->bits == STOCK_3DL_BITS && lut->cube.size == STOCK_3DL_SIZE));
    for (int i = 0; i < 3; i++)
        alike &= lut->cube.min[i] == 0 && lut->cube.max[i] >= 1;
    return alike ? 0 : FILTER_ERROR(self, "The depth or domain of its file would be read differently.");
}

static int shape(void *state, Pass *pass)
{
    Lut3d *self = state;
    pass->dither = self->dither;
    assume_bt2020_for_hdr(&pass->in);
    retagging_shape(&self->retagging, &self->base);
    if (!self->path || self->loaded)
        return 0;
    const int status = lut_steps_load(&self->loaded, self->path, self->base.gpu.filter.log);
    return self->base.gpu.filter.as_stock ? check_as_stock(self, status) : status;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    Lut3d *self = state;
    retagging_describe(&self->retagging, pass);
    if (self->loaded)
        lut_steps_add(&pass->steps, self->loaded, COLOUR_OP_NEAREST + self->lookup, video_matrix(&pass->out));
    return 0;
}

static int finish(void *state, AVFrame *output)
{
    const Lut3d *self = state;
    retagging_finish(&self->retagging, output);
    if (self->base.gpu.filter.as_stock)
        frame_drop_side_data(output, side_data_stock_drops_with_colour);
    return 0;
}

const GpuFilterType lut3d_filter =
    PASS_FILTER("lut3d_cuvf", "Apply a colour look-up table on the GPU.", options, FILTER_TIMELINE, .init = init,
                .uninit = uninit, .shape = shape, .describe = describe, .finish = finish);

static int adapt(Swap *swap)
{
    return swap_check_file(swap, "file");
}

const Twin lut3d_twin = {"lut3d", &lut3d_filter.type, FOLLOWS_SIZE, adapt};
