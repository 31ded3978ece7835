/* tonemap_cuvf: PQ, HLG and Dolby Vision to SDR or to another HDR, the whole conversion. */
#include "tonemap.h"

#include <libavutil/csp.h>

#include "engine/colour/colour_tags.h"
#include "engine/colour/display.h"
#include "engine/colour/dolby_vision.h"
#include "engine/colour/light_levels.h"
#include "engine/pass/colour_tone.h"
#include "plugin/frames.h"
#include "video/transfer.h"

#define NITS_PER_PEAK_UNIT 100
/* No SDR colour is brighter than this in another's primaries. */
#define SDR_HEADROOM 4

typedef struct Tonemap {
    PassFilter base;
    int curve, mode, clips_gamut;
    double parameter, desaturation, peak, peak_nits, white_nits, black_nits, target_nits;
    int detects_peak, applies_dolby_vision;
    enum AVPixelFormat format;
    int transfer, primaries, matrix, range;
    int dither;
    Display display;
    LightLevels levels;
    DolbyVision dolby_vision;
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
    CHOICE("curve", "bt2446a", TONE_BT2446A),
    CHOICE("curve", "spline", TONE_SPLINE),
    OPTION_DOUBLE("param", parameter, NAN, 0, DBL_MAX, "the curve's parameter"),
    OPTION_DOUBLE("desat", desaturation, 0, 0, FLT_MAX, "desaturate above this multiple of SDR white; 0 for never"),
    OPTION_DOUBLE("peak", peak, 0, 0, PQ_PEAK_NITS / NITS_PER_PEAK_UNIT, "source peak in units of 100 nits"),
    OPTION_DOUBLE("peak_nits", peak_nits, 0, 0, PQ_PEAK_NITS, "source peak in nits; 0 takes it from the metadata"),
    OPTION_DOUBLE("white_nits", white_nits, 203, 10, PQ_PEAK_NITS, "the level that becomes SDR white"),
    OPTION_FORMAT("format", format, AV_PIX_FMT_NONE, "output format"),
    OPTION_CHOICE("transfer", transfer, "transfer", AVCOL_TRC_BT709, 1, AVCOL_TRC_ARIB_STD_B67, "output transfer"),
    OPTION_CHOICE("t", transfer, "transfer", AVCOL_TRC_BT709, 1, AVCOL_TRC_ARIB_STD_B67, "output transfer"),
    CHOICE("transfer", "bt709", AVCOL_TRC_BT709),
    CHOICE("transfer", "smpte170m", AVCOL_TRC_SMPTE170M),
    CHOICE("transfer", "bt2020", AVCOL_TRC_BT2020_10),
    CHOICE("transfer", "bt2020-10", AVCOL_TRC_BT2020_10),
    CHOICE("transfer", "gamma22", AVCOL_TRC_GAMMA22),
    CHOICE("transfer", "gamma28", AVCOL_TRC_GAMMA28),
    CHOICE("transfer", "srgb", AVCOL_TRC_IEC61966_2_1),
    CHOICE("transfer", "iec61966-2-1", AVCOL_TRC_IEC61966_2_1),
    CHOICE("transfer", "linear", AVCOL_TRC_LINEAR),
    HDR_TRANSFER_CHOICES("transfer"),
    OPTION_CHOICE("primaries", primaries, "primaries", AVCOL_PRI_UNSPECIFIED, 1, AVCOL_PRI_SMPTE432,
                  "output primaries"),
    OPTION_CHOICE("p", primaries, "primaries", AVCOL_PRI_UNSPECIFIED, 1, AVCOL_PRI_SMPTE432, "output primaries"),
    CHOICE("primaries", "bt709", AVCOL_PRI_BT709),
    CHOICE("primaries", "bt470bg", AVCOL_PRI_BT470BG),
    CHOICE("primaries", "smpte170m", AVCOL_PRI_SMPTE170M),
    CHOICE("primaries", "bt2020", AVCOL_PRI_BT2020),
    CHOICE("primaries", "smpte432", AVCOL_PRI_SMPTE432),
    OPTION_CHOICE("matrix", matrix, "matrix", AVCOL_SPC_UNSPECIFIED, 1, AVCOL_SPC_BT2020_NCL, "output matrix"),
    OPTION_CHOICE("m", matrix, "matrix", AVCOL_SPC_UNSPECIFIED, 1, AVCOL_SPC_BT2020_NCL, "output matrix"),
    MATRIX_CHOICES("matrix"),
    OPTION_CHOICE("range", range, "range", AVCOL_RANGE_MPEG, 0, AVCOL_RANGE_JPEG, "output range"),
    OPTION_CHOICE("r", range, "range", AVCOL_RANGE_MPEG, 0, AVCOL_RANGE_JPEG, "output range"),
    RANGE_CHOICES("range"),
    CHOICE("range", "input", AVCOL_RANGE_UNSPECIFIED),
    DITHER_OPTION(dither),
    OPTION_CHOICE("tonemap_mode", mode, "mode", TONE_BY_MAX, 0, TONE_BY_INTENSITY, "what the curve is applied to"),
    CHOICE("mode", "max", TONE_BY_MAX),
    CHOICE("mode", "rgb", TONE_BY_RGB),
    CHOICE("mode", "lum", TONE_BY_LUMINANCE),
    CHOICE("mode", "itp", TONE_BY_INTENSITY),
    OPTION_BOOL("peak_detect", detects_peak, 0, "measure each scene's peak"),
    OPTION_BOOL("apply_dovi", applies_dolby_vision, 1, "apply Dolby Vision metadata"),
    OPTION_DOUBLE("target_nits", target_nits, 0, 0, PQ_PEAK_NITS, "the peak of PQ output; 0 for 1000"),
    OPTION_DOUBLE("black_nits", black_nits, 0, 0, 1, "the output display's black level"),
    OPTION_CHOICE("gamut", clips_gamut, "gamut", 0, 0, 1, "what happens to colours that the output cannot show"),
    CHOICE("gamut", "desaturate", 0),
    CHOICE("gamut", "clip", 1),
    COMMON_OPTIONS,
};

static int check_options(const Tonemap *tonemap)
{
    const char *takes = tone_parameter_problem(tonemap->curve, tonemap->parameter);
    if (takes)
        return FILTER_ERROR(tonemap, "param=%g does not fit this curve, which takes %s.", tonemap->parameter, takes);
    if ((tonemap->peak > 0) + (tonemap->peak_nits > 0) + tonemap->detects_peak > 1)
        return FILTER_ERROR(tonemap, "Give either peak, in units of 100 nits, or peak_nits, or peak_detect.");
    if (tonemap->target_nits > 0 && (tonemap->transfer != AVCOL_TRC_SMPTE2084 || tonemap->target_nits < 100))
        return FILTER_ERROR(tonemap, "target_nits needs transfer=pq, and is at least 100. For SDR, use white_nits.");
    if (!av_csp_primaries_desc_from_id(tonemap->display.primaries))
        return FILTER_ERROR(tonemap, "There are no primaries numbered %d.", tonemap->primaries);
    return 0;
}

static int init(void *state, PassOutput *output)
{
    Tonemap *tonemap = state;
    const bool to_hdr = transfer_is_hdr(tonemap->transfer);
    tonemap->display = (Display){tonemap->primaries, tonemap->black_nits, tonemap->white_nits};
    if (to_hdr)
        tonemap->display.peak_nits = tonemap->target_nits > 0 ? tonemap->target_nits : HLG_PEAK_NITS;
    if (tonemap->primaries == AVCOL_PRI_UNSPECIFIED)
        tonemap->display.primaries = to_hdr ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
    output->format = tonemap->format;
    if (output->format == AV_PIX_FMT_NONE)
        output->format = to_hdr ? AV_PIX_FMT_P010 : AV_PIX_FMT_NV12;
    output->matrix = tonemap->matrix;
    const StockPlace *place = tonemap->base.gpu.filter.as_stock;
    if (output->matrix == AVCOL_SPC_UNSPECIFIED)
        output->matrix = place ? place->output.matrix : to_hdr ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_BT709;
    output->range = tonemap->range;
    return check_options(tonemap);
}

static void uninit(void *state)
{
    dolby_vision_free(&((Tonemap *)state)->dolby_vision);
}

static int shape(void *state, Pass *pass)
{
    Tonemap *tonemap = state;
    pass->dither = tonemap->dither;
    assume_bt2020_for_hdr(&pass->in);
    return tonemap->transfer == AVCOL_TRC_SMPTE2084 ? display_describe_on_link(&tonemap->display, state) : 0;
}

static bool has_quirk(const Tonemap *tonemap, enum TonemapQuirks quirk)
{
    const StockPlace *place = tonemap->base.gpu.filter.as_stock;
    return place && place->own & quirk;
}

static double stated_peak_nits(const Tonemap *tonemap)
{
    const LightLevels *levels = &tonemap->levels;
    const double dolby = tonemap->dolby_vision.metadata ? dolby_vision_peak_nits(&tonemap->dolby_vision) : 0;
    if (!has_quirk(tonemap, PEAK_AS_TONEMAPX))
        return dolby > 0 ? dolby : light_levels_peak(levels);
    const double stated = dolby > 0 ? dolby : levels->content > 0 ? levels->content : levels->mastering;
    const double usual = levels->transfer == AVCOL_TRC_ARIB_STD_B67 ? HLG_PEAK_NITS : PQ_PEAK_NITS;
    return (stated > 0 ? stated : usual) / NITS_PER_PEAK_UNIT * TONEMAPX_WHITE_NITS;
}

static ToneMapping mapping_for_hdr(const Tonemap *tonemap)
{
    const bool is_dolby = tonemap->dolby_vision.metadata;
    const double unit = tonemap->display.peak_nits;
    double peak = tonemap->peak_nits + tonemap->peak * NITS_PER_PEAK_UNIT;
    if (peak == 0)
        peak = stated_peak_nits(tonemap);
    ToneMapping mapping = {{tonemap->curve, tonemap->parameter, fmax(peak / unit, 1), unit, tonemap->black_nits / unit},
                           tonemap->mode,
                           tonemap->detects_peak && (is_dolby || tonemap->levels.scene == 0),
                           tonemap->desaturation * tonemap->white_nits / unit};
    /* HDR that fits the output keeps its light, whatever the curve would do to it. Coded peaks are a little off. */
    if (transfer_is_hdr(tonemap->transfer) && !mapping.measures_peak && mapping.curve.peak < 1.01)
        mapping = (ToneMapping){{TONE_NONE, NAN, 1, unit, 0}, .desaturation = mapping.desaturation};
    return mapping;
}

/* Players show all of these as BT.709, so converting among them would change the look that users know. */
static enum AVColorPrimaries shown_primaries(enum AVColorPrimaries primaries)
{
    const bool is_wide = primaries >= AVCOL_PRI_BT2020 && primaries <= AVCOL_PRI_SMPTE432;
    return is_wide ? primaries : AVCOL_PRI_BT709;
}

static int follow(void *state, const AVFrame *frame)
{
    Tonemap *tonemap = state;
    DolbyVision *dolby_vision = &tonemap->dolby_vision;
    const double peak = stated_peak_nits(tonemap);
    const bool had_scene = tonemap->levels.scene != 0;
    const bool was_dolby = dolby_vision->metadata;
    light_levels_follow(&tonemap->levels, frame);
    const int status =
        dolby_vision_follow(dolby_vision, frame, tonemap->applies_dolby_vision, tonemap->base.gpu.filter.log);
    if (status < 0)
        return status;
    return was_dolby || dolby_vision->metadata || stated_peak_nits(tonemap) != peak ||
           (tonemap->levels.scene != 0) != had_scene;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    Tonemap *tonemap = state;
    void *log = tonemap->base.gpu.filter.log;
    int status;
    const double unit = tonemap->display.peak_nits;
    const ColourSpace to = {tonemap->display.primaries, tonemap->transfer};
    ColourSpace from = {pass->in.primaries, pass->in.transfer,
                        .gamma_per_channel = has_quirk(tonemap, HLG_GAMMA_PER_CHANNEL)};
    ToneMapping mapping = mapping_for_hdr(tonemap);
    if (tonemap->dolby_vision.metadata) {
        from.primaries = AVCOL_PRI_BT2020;
        status = dolby_vision_to_light(&tonemap->dolby_vision, pass, unit, log);
    } else if (transfer_is_hdr(from.transfer)) {
        status = colour_steps_to_light(&pass->steps, from, unit, log);
    } else {
        from.primaries = shown_primaries(from.primaries);
        if (from.primaries == shown_primaries(to.primaries) && to.transfer == AVCOL_TRC_BT709)
            return 0;
        mapping = (ToneMapping){.curve = {TONE_NONE, NAN, SDR_HEADROOM, unit, 0}};
        status = colour_steps_to_light(&pass->steps, from, unit, log);
        colour_steps_map(&pass->steps, affine_scaling(tonemap->white_nits / unit, 0));
    }
    mapping.clips_gamut = tonemap->clips_gamut;
    pass->out.primaries = to.primaries;
    pass->out.transfer = to.transfer;
    return status < 0 ? status : colour_steps_tone_map(&pass->steps, from.primaries, to, &mapping, log);
}

static int finish(void *state, AVFrame *output)
{
    const Tonemap *tonemap = state;
    /* A twin leaves the tags that the stock filters would. Whatever still said HDR would be untrue. */
    if (tonemap->base.gpu.filter.as_stock) {
        const Video tags = video_of_frame(output);
        *tonemap->base.stock_tags = tags;
        frame_drop_side_data(output, side_data_depends_on_colour);
    }
    return tonemap->transfer == AVCOL_TRC_SMPTE2084 ? display_describe_on_frame(&tonemap->display, output) : 0;
}

const GpuFilterType tonemap_filter = PASS_FILTER(
    "tonemap_cuvf", "Convert HDR to SDR, or to another HDR, on the GPU.", options, 0, .init = init, .uninit = uninit,
    .shape = shape, .follow = follow, .describe = describe, .is_stale = side_data_depends_on_colour, .finish = finish);
