/* colorspace_cuvf: another matrix, range, primaries or transfer for the same colours. */
#include "colorspace.h"

#include "engine/pass/colour_light.h"
#include "video/transfer.h"

static const Tags systems[] = {
    [NO_SYSTEM] = {AVCOL_SPC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED, AVCOL_TRC_UNSPECIFIED},
    [BT470M] = {AVCOL_SPC_SMPTE170M, AVCOL_PRI_BT470M, AVCOL_TRC_GAMMA22},
    [BT470BG] = {AVCOL_SPC_BT470BG, AVCOL_PRI_BT470BG, AVCOL_TRC_GAMMA28},
    [BT601_525] = {AVCOL_SPC_SMPTE170M, AVCOL_PRI_SMPTE170M, AVCOL_TRC_SMPTE170M},
    [BT601_625] = {AVCOL_SPC_BT470BG, AVCOL_PRI_BT470BG, AVCOL_TRC_SMPTE170M},
    [BT709] = {AVCOL_SPC_BT709, AVCOL_PRI_BT709, AVCOL_TRC_BT709},
    [SMPTE170M] = {AVCOL_SPC_SMPTE170M, AVCOL_PRI_SMPTE170M, AVCOL_TRC_SMPTE170M},
    [SMPTE240M] = {AVCOL_SPC_SMPTE240M, AVCOL_PRI_SMPTE240M, AVCOL_TRC_SMPTE240M},
    [BT2020] = {AVCOL_SPC_BT2020_NCL, AVCOL_PRI_BT2020, AVCOL_TRC_BT2020_10},
};

#define SIDE_OPTIONS(prefix, side, whose)                                                                        \
    OPTION_CHOICE(prefix "all", side.system, "all", NO_SYSTEM, NO_SYSTEM, BT2020,                                \
                  whose " matrix, primaries and transfer"),                                                      \
        OPTION_CHOICE(prefix "space", side.tags.matrix, "space", AVCOL_SPC_UNSPECIFIED, 0, AVCOL_SPC_BT2020_NCL, \
                      whose " matrix"),                                                                          \
        OPTION_CHOICE(prefix "range", side.range, "range", AVCOL_RANGE_UNSPECIFIED, 0, AVCOL_RANGE_JPEG,         \
                      whose " range"),                                                                           \
        OPTION_CHOICE(prefix "primaries", side.tags.primaries, "primaries", AVCOL_PRI_UNSPECIFIED, 1,            \
                      AVCOL_PRI_EBU3213, whose " primaries"),                                                    \
        OPTION_CHOICE(prefix "trc", side.tags.transfer, "trc", AVCOL_TRC_UNSPECIFIED, 1, AVCOL_TRC_ARIB_STD_B67, \
                      whose " transfer")

#define STATE Colorspace
const AVOption colorspace_options[] = {
    SIDE_OPTIONS("", out, "output"),
    CHOICE("all", "bt470m", BT470M),
    CHOICE("all", "bt470bg", BT470BG),
    CHOICE("all", "bt601-6-525", BT601_525),
    CHOICE("all", "bt601-6-625", BT601_625),
    CHOICE("all", "bt709", BT709),
    CHOICE("all", "smpte170m", SMPTE170M),
    CHOICE("all", "smpte240m", SMPTE240M),
    CHOICE("all", "bt2020", BT2020),
    MATRIX_CHOICES("space"),
    CHOICE("space", "bt2020ncl", AVCOL_SPC_BT2020_NCL),
    CHOICE("space", "ycgco", AVCOL_SPC_YCGCO),
    CHOICE("space", "gbr", AVCOL_SPC_RGB),
    RANGE_CHOICES("range"),
    PRIMARIES_CHOICES("primaries"),
    TRANSFER_CHOICES("trc"),
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    OPTION_BOOL("fast", fast, 0, "only retag the primaries and transfer"),
    DITHER_OPTION(dither),
    OPTION_CHOICE("wpadapt", adaptation, "wpadapt", ADAPT_BRADFORD, 0, ADAPT_NONE, "white point adaptation"),
    CHOICE("wpadapt", "bradford", ADAPT_BRADFORD),
    CHOICE("wpadapt", "vonkries", ADAPT_VON_KRIES),
    CHOICE("wpadapt", "identity", ADAPT_NONE),
    OPTION_CHOICE("clipgamut", clips, "clipgamut", 1, 0, 1, "what happens to colours outside the gamut"),
    CHOICE("clipgamut", "rgb", 1),
    SIDE_OPTIONS("i", in, "input"),
    COMMON_OPTIONS,
};

static Tags tags_or(Tags tags, Tags fallback)
{
    return (Tags){tags.matrix == AVCOL_SPC_UNSPECIFIED ? fallback.matrix : tags.matrix,
                  tags.primaries == AVCOL_PRI_UNSPECIFIED ? fallback.primaries : tags.primaries,
                  tags.transfer == AVCOL_TRC_UNSPECIFIED ? fallback.transfer : tags.transfer};
}

Tags tags_of_side(const Side *side, Tags fallback)
{
    return tags_or(tags_or(side->tags, systems[side->system]), fallback);
}

static int init(void *state, PassOutput *output)
{
    Colorspace *self = state;
    const Tags tags = tags_or(self->out.tags, systems[self->out.system]);
    self->retagging = (Retagging){tags.primaries, tags.transfer, false};
    if (!self->clips)
        return FILTER_ERROR(self, "Colours outside the gamut are always clipped: leave clipgamut out.");
    output->format = self->format;
    /* Left open, the output's matrix would follow the input link's, which the options say is wrong. */
    output->matrix = tags_or(tags, tags_or(self->in.tags, systems[self->in.system])).matrix;
    output->range = self->out.range;
    return retagging_check(&self->retagging, self);
}

static int shape(void *state, Pass *pass)
{
    Colorspace *self = state;
    Video *in = &pass->in;
    const Tags tags = tags_of_side(&self->in, (Tags){in->matrix, in->primaries, in->transfer});
    in->matrix = tags.matrix;
    in->primaries = tags.primaries;
    in->transfer = tags.transfer;
    if (self->in.range != AVCOL_RANGE_UNSPECIFIED)
        override_input_range(pass, self->in.range);
    assume_bt2020_for_hdr(in);

    Layout layout;
    layout_of(pass->out.format, &layout);
    if (self->out.tags.matrix == AVCOL_SPC_RGB && !layout.rgb)
        return FILTER_ERROR(self, "space=gbr needs an RGB format: add format=rgb0.");
    if (self->out.system == BT2020 && self->out.tags.transfer == AVCOL_TRC_UNSPECIFIED)
        self->retagging.transfer = layout.depth >= 12 ? AVCOL_TRC_BT2020_12 : AVCOL_TRC_BT2020_10;
    pass->dither = self->dither;
    retagging_shape(&self->retagging, &self->base);
    return 0;
}

static ColourSpace space_of(const Video *video, enum AVColorPrimaries untagged)
{
    return (ColourSpace){video->primaries == AVCOL_PRI_UNSPECIFIED ? untagged : video->primaries, video->transfer};
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    Colorspace *self = state;
    const enum AVColorPrimaries untagged = pass->in.matrix == AVCOL_SPC_BT2020_NCL ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
    retagging_describe(&self->retagging, pass);
    /* Untagged HDR would be read as BT.2020. */
    if (transfer_is_hdr(pass->out.transfer))
        pass->out.primaries = space_of(&pass->out, untagged).primaries;
    if (self->fast)
        return 0;
    return colour_steps_convert(&pass->steps, space_of(&pass->in, untagged), space_of(&pass->out, untagged),
                                self->adaptation, self->base.gpu.filter.log);
}

static int finish(void *state, AVFrame *output)
{
    retagging_finish(&((const Colorspace *)state)->retagging, output);
    return 0;
}

const GpuFilterType colorspace_filter =
    PASS_FILTER("colorspace_cuvf", "Convert between colour spaces on the GPU.", colorspace_options, FILTER_TIMELINE,
                .init = init, .shape = shape, .describe = describe, .finish = finish);
