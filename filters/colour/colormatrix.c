/* colormatrix_cuvf: from one YUV matrix to another. */
#include "engine/options.h"
#include "engine/pass_filter.h"

enum { NONE = -1, BT709, FCC, BT601, SMPTE240M, BT2020 };

static const enum AVColorSpace tags[] = {AVCOL_SPC_BT709, AVCOL_SPC_FCC, AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE240M,
                                         AVCOL_SPC_BT2020_NCL};

typedef struct ColourMatrix {
    PassFilter base;
    int source, target;
} ColourMatrix;

#define STATE ColourMatrix
static const AVOption options[] = {
    OPTION_CHOICE("src", source, "matrix", NONE, NONE, BT2020, "the input's matrix, whatever its tag"),
    OPTION_CHOICE("dst", target, "matrix", NONE, NONE, BT2020, "the output's matrix"),
    CHOICE("matrix", "bt709", BT709),
    CHOICE("matrix", "fcc", FCC),
    CHOICE("matrix", "bt601", BT601),
    CHOICE("matrix", "bt470", BT601),
    CHOICE("matrix", "bt470bg", BT601),
    CHOICE("matrix", "smpte170m", BT601),
    CHOICE("matrix", "smpte240m", SMPTE240M),
    CHOICE("matrix", "bt2020", BT2020),
    COMMON_OPTIONS,
};

static int init(void *state, PassOutput *output)
{
    const ColourMatrix *self = state;
    if (self->target == NONE)
        return FILTER_ERROR(self, "Name the output's matrix, as in dst=bt709.");
    if (!self->base.gpu.filter.as_stock)
        output->matrix = tags[self->target];
    return 0;
}

/* The stock filter applies the matrix to the codes, as if luma and chroma had one range, and repeats chroma. */
static int describe_as_stock(const ColourMatrix *self, Pass *pass)
{
    Video *stock = self->base.stock_tags;
    const enum AVColorSpace source = self->source == NONE ? stock->matrix : tags[self->source];
    if (source == AVCOL_SPC_RGB || source == AVCOL_SPC_YCGCO ||
        !matrix_from_rgb(source == AVCOL_SPC_BT2020_CL ? AVCOL_SPC_BT2020_NCL : source, &(Matrix){0}))
        return FILTER_ERROR(
            self, "Input frame does not specify a supported colorspace, and none has been specified as source either");
    stock->matrix = tags[self->target];

    Affine map = affine_then(affine_inverse(matrix_or_bt2020(source)), matrix_or_bt2020(stock->matrix));
    for (int i = 0; i < 3; i++)
        map.at[i][3] = ((i > 0) - map.at[i][1] - map.at[i][2]) * 128 / UINT8_MAX;
    colour_steps_to_codes(&pass->steps, &pass->in);
    colour_steps_map(&pass->steps, map);
    colour_steps_from_codes(&pass->steps, &pass->in);
    pass->steps.repeats_chroma = true;
    return 0;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    const ColourMatrix *self = state;
    if (self->base.gpu.filter.as_stock)
        return describe_as_stock(self, pass);
    if (self->source != NONE && video_matrix(&pass->in) != AVCOL_SPC_RGB)
        pass->in.matrix = tags[self->source];
    return 0;
}

const GpuFilterType colormatrix_filter = PASS_FILTER("colormatrix_cuvf", "Convert the YUV matrix on the GPU.", options,
                                                     FILTER_TIMELINE, .init = init, .describe = describe);

const Twin colormatrix_twin = {"colormatrix", &colormatrix_filter.type, FOLLOWS_SIZE};
