/* tonemap_cuvf: PQ and HLG to SDR, the whole conversion. */
#include <libavutil/mastering_display_metadata.h>

#include "filters/common/options.h"
#include "filters/common/pass_filter.h"
#include "filters/maths/transfer.h"
#include "plugin/frames.h"

#define DEFAULT_PEAK_NITS 1000
#define NITS_PER_PEAK_UNIT 100
/* No SDR colour is brighter than this in another's primaries. */
#define SDR_HEADROOM 4

typedef struct Tonemap {
    PassFilter base;
    int curve;
    double parameter, desaturation, peak, peak_nits, white_nits;
    enum AVPixelFormat format;
    int transfer, primaries, matrix, range;
    int dither;
    /* Some streams carry these only on key frames, or only on the first. */
    double content_nits, mastering_nits;
    enum AVColorTransferCharacteristic metadata_transfer;
} Tonemap;

#define STATE Tonemap
static const AVOption options[] = {
    OPTION_CHOICE("tonemap", curve, "curve", TONE_BT2390, 0, TONE_CURVE_COUNT - 1, "tone curve"),
    CHOICE("curve", "none", TONE_NONE),
    CHOICE("curve", "linear", TONE_LINEAR),
    CHOICE("curve", "gamma", TONE_GAMMA),
    CHOICE("curve", "clip", TONE_CLIP),
    CHOICE("curve", "reinhard", TONE_REINHARD),
    CHOICE("curve", "hable", TONE_HABLE),
    CHOICE("curve", "mobius", TONE_MOBIUS),
    CHOICE("curve", "bt2390", TONE_BT2390),
    OPTION_DOUBLE("param", parameter, NAN, 0, DBL_MAX, "the curve's parameter"),
    OPTION_DOUBLE("desat", desaturation, 0, 0, FLT_MAX, "desaturate above this multiple of SDR white; 0 for never"),
    OPTION_DOUBLE("peak", peak, 0, 0, PQ_PEAK_NITS / NITS_PER_PEAK_UNIT, "source peak in units of 100 nits"),
    OPTION_DOUBLE("peak_nits", peak_nits, 0, 0, PQ_PEAK_NITS, "source peak in nits; 0 takes it from the metadata"),
    OPTION_DOUBLE("white_nits", white_nits, 203, 10, PQ_PEAK_NITS, "the level that becomes SDR white"),
    OPTION_FORMAT("format", format, AV_PIX_FMT_NV12, "output format"),
    OPTION_CHOICE("transfer", transfer, "transfer", AVCOL_TRC_BT709, 1, AVCOL_TRC_BT2020_12, "output transfer"),
    OPTION_CHOICE("t", transfer, "transfer", AVCOL_TRC_BT709, 1, AVCOL_TRC_BT2020_12, "output transfer"),
    CHOICE("transfer", "bt709", AVCOL_TRC_BT709),
    CHOICE("transfer", "smpte170m", AVCOL_TRC_SMPTE170M),
    CHOICE("transfer", "bt2020", AVCOL_TRC_BT2020_10),
    CHOICE("transfer", "bt2020-10", AVCOL_TRC_BT2020_10),
    CHOICE("transfer", "gamma22", AVCOL_TRC_GAMMA22),
    CHOICE("transfer", "gamma28", AVCOL_TRC_GAMMA28),
    CHOICE("transfer", "srgb", AVCOL_TRC_IEC61966_2_1),
    CHOICE("transfer", "iec61966-2-1", AVCOL_TRC_IEC61966_2_1),
    CHOICE("transfer", "linear", AVCOL_TRC_LINEAR),
    OPTION_CHOICE("primaries", primaries, "primaries", AVCOL_PRI_BT709, 1, AVCOL_PRI_SMPTE432, "output primaries"),
    OPTION_CHOICE("p", primaries, "primaries", AVCOL_PRI_BT709, 1, AVCOL_PRI_SMPTE432, "output primaries"),
    CHOICE("primaries", "bt709", AVCOL_PRI_BT709),
    CHOICE("primaries", "bt470bg", AVCOL_PRI_BT470BG),
    CHOICE("primaries", "smpte170m", AVCOL_PRI_SMPTE170M),
    CHOICE("primaries", "bt2020", AVCOL_PRI_BT2020),
    CHOICE("primaries", "smpte432", AVCOL_PRI_SMPTE432),
    OPTION_CHOICE("matrix", matrix, "matrix", AVCOL_SPC_BT709, 1, AVCOL_SPC_BT2020_NCL, "output matrix"),
    OPTION_CHOICE("m", matrix, "matrix", AVCOL_SPC_BT709, 1, AVCOL_SPC_BT2020_NCL, "output matrix"),
    MATRIX_CHOICES("matrix"),
    OPTION_CHOICE("range", range, "range", AVCOL_RANGE_MPEG, AVCOL_RANGE_MPEG, AVCOL_RANGE_JPEG, "output range"),
    OPTION_CHOICE("r", range, "range", AVCOL_RANGE_MPEG, AVCOL_RANGE_MPEG, AVCOL_RANGE_JPEG, "output range"),
    RANGE_CHOICES("range"),
    DITHER_OPTION(dither),
    COMMON_OPTIONS,
};

static int init(void *state, PassOutput *output)
{
    const Tonemap *tonemap = state;
    const char *takes = tone_parameter_problem(tonemap->curve, tonemap->parameter);
    if (takes)
        return FILTER_ERROR(tonemap, "param=%g does not fit this curve, which takes %s.", tonemap->parameter, takes);
    if (tonemap->peak > 0 && tonemap->peak_nits > 0)
        return FILTER_ERROR(tonemap, "Give either peak, in units of 100 nits, or peak_nits.");
    output->format = tonemap->format == AV_PIX_FMT_NONE ? AV_PIX_FMT_NV12 : tonemap->format;
    output->matrix = tonemap->matrix;
    output->range = tonemap->range;
    return 0;
}

static int shape(void *state, Pass *pass)
{
    pass->dither = ((const Tonemap *)state)->dither;
    /* PQ and HLG are defined on BT.2020, whatever the picture's size. */
    if (transfer_is_hdr(pass->in.transfer) && pass->in.primaries == AVCOL_PRI_UNSPECIFIED)
        pass->in.primaries = AVCOL_PRI_BT2020;
    if (transfer_is_hdr(pass->in.transfer) && pass->in.matrix == AVCOL_SPC_UNSPECIFIED)
        pass->in.matrix = AVCOL_SPC_BT2020_NCL;
    return 0;
}

static double source_peak_nits(Tonemap *tonemap, const AVFrame *frame)
{
    const AVFrameSideData *content = av_frame_get_side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    const AVFrameSideData *display = av_frame_get_side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    if (content || display || frame->color_trc != tonemap->metadata_transfer) {
        const AVMasteringDisplayMetadata *mastering = display ? (const void *)display->data : NULL;
        tonemap->content_nits = content ? ((const AVContentLightMetadata *)content->data)->MaxCLL : 0;
        tonemap->mastering_nits = mastering && mastering->has_luminance ? av_q2d(mastering->max_luminance) : 0;
        tonemap->metadata_transfer = frame->color_trc;
    }
    if (tonemap->peak_nits > 0 || tonemap->peak > 0)
        return tonemap->peak_nits + tonemap->peak * NITS_PER_PEAK_UNIT;
    const double stated = tonemap->content_nits > 0 ? tonemap->content_nits : tonemap->mastering_nits;
    return fmin(stated > 0 ? stated : DEFAULT_PEAK_NITS,
                frame->color_trc == AVCOL_TRC_ARIB_STD_B67 ? HLG_PEAK_NITS : PQ_PEAK_NITS);
}

/* Players show all of these as BT.709, so converting among them would change the look that users know. */
static enum AVColorPrimaries shown_primaries(enum AVColorPrimaries primaries)
{
    const bool is_wide = primaries >= AVCOL_PRI_BT2020 && primaries <= AVCOL_PRI_SMPTE432;
    return is_wide ? primaries : AVCOL_PRI_BT709;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    Tonemap *tonemap = state;
    const double white = tonemap->white_nits;
    const double peak = fmax(source_peak_nits(tonemap, frame) / white, 1);
    const bool is_hdr = transfer_is_hdr(pass->in.transfer);
    const enum AVColorPrimaries from = is_hdr ? pass->in.primaries : shown_primaries(pass->in.primaries);
    const enum AVColorPrimaries to = tonemap->primaries;
    if (!is_hdr && from == shown_primaries(to) && tonemap->transfer == AVCOL_TRC_BT709)
        return 0;

    pass_add_step(pass, (ColourStep){STEP_TO_LIGHT, pass->in.transfer, from, .level = white});
    if (from != to)
        pass_add_step(pass, (ColourStep){STEP_PRIMARIES, .primaries = from, .target = to});
    if (is_hdr && tonemap->desaturation > 0)
        pass_add_step(pass, (ColourStep){STEP_DESATURATE, .primaries = to, .level = tonemap->desaturation});
    const ToneCurve curve = is_hdr ? (ToneCurve){tonemap->curve, tonemap->parameter, peak, white}
                                   : (ToneCurve){TONE_NONE, NAN, SDR_HEADROOM, white};
    pass_add_step(pass, (ColourStep){STEP_TONE, .curve = curve});
    pass_add_step(pass, (ColourStep){STEP_FROM_LIGHT, .transfer = tonemap->transfer});
    pass->out.primaries = to;
    pass->out.transfer = tonemap->transfer;
    return 0;
}

const PassFilterType tonemap_filter = {
    PASS_FILTER("tonemap_cuvf", "Convert HDR to SDR on the GPU.", options, 0),
    .init = init,
    .shape = shape,
    .describe = describe,
    .is_stale = side_data_depends_on_colour,
};
