/* The twin of colorspace. That filter undoes the camera's curve rather than the display's, keeps colours that are a
 * little outside the gamut, and refuses untagged video. */
#include <string.h>

#include <libavutil/csp.h>
#include <libavutil/pixdesc.h>

#include "colorspace.h"
#include "engine/pass/colour_light.h"
#include "video/curve_table.h"

/* The stock filter's tables run this far past each end. */
#define OVERSHOOT (1.0 / 14)
/* A curve's results are clipped to 0..1, so its table holds them shrunk, with this much room at each end. */
#define HEADROOM 0.5
#define DECODER_INTERVALS 2048
#define ENCODER_INTERVALS 16384

/* signal = gain * light ^ exponent - (gain - 1), or slope * light below the knee. */
typedef struct CameraCurve {
    double gain, knee, exponent, slope;
} CameraCurve;

static const CameraCurve *camera_curve(int transfer)
{
    static const CameraCurve bt709 = {1.099, 0.018, 0.45, 4.5};
    static const CameraCurve bt2020_12 = {1.0993, 0.0181, 0.45, 4.5};
    static const CameraCurve smpte240m = {1.1115, 0.0228, 0.45, 4};
    static const CameraCurve srgb = {1.055, 0.0031308, 1 / 2.4, 12.92};
    static const CameraCurve powers[] = {{1, 0, 1, 1}, {1, 0, 1 / 2.2, 1}, {1, 0, 1 / 2.8, 1}};
    static const CameraCurve *const curves[] = {
        [AVCOL_TRC_BT709] = &bt709,       [AVCOL_TRC_SMPTE170M] = &bt709,     [AVCOL_TRC_IEC61966_2_4] = &bt709,
        [AVCOL_TRC_BT2020_10] = &bt709,   [AVCOL_TRC_BT2020_12] = &bt2020_12, [AVCOL_TRC_SMPTE240M] = &smpte240m,
        [AVCOL_TRC_IEC61966_2_1] = &srgb, [AVCOL_TRC_LINEAR] = &powers[0],    [AVCOL_TRC_GAMMA22] = &powers[1],
        [AVCOL_TRC_GAMMA28] = &powers[2]};
    return transfer >= 0 && transfer < (int)FF_ARRAY_ELEMS(curves) ? curves[transfer] : NULL;
}

static double widened(double place)
{
    return place * (1 + 2 * OVERSHOOT) - OVERSHOOT;
}

static double shrunk(double value)
{
    return (value + HEADROOM) / (1 + 2 * HEADROOM);
}

static double light_of(const void *context, double place)
{
    const CameraCurve *curve = context;
    const double signal = fabs(widened(place));
    const double light = signal < curve->knee * curve->slope
                             ? signal / curve->slope
                             : pow((signal + curve->gain - 1) / curve->gain, 1 / curve->exponent);
    return shrunk(copysign(fmin(light, 1 + 2 * OVERSHOOT), widened(place)));
}

static double signal_of(const void *context, double place)
{
    const CameraCurve *curve = context;
    const double light = fabs(widened(place));
    const double signal =
        light < curve->knee ? light * curve->slope : curve->gain * pow(light, curve->exponent) - (curve->gain - 1);
    return shrunk(copysign(signal, widened(place)));
}

static void fill_curve(const ColourTable *table, const void *source, void *pieces)
{
    (void)source;
    const int intervals = (int)(table->size / sizeof(CurvePiece)) - 1;
    tabulate_evenly(intervals == DECODER_INTERVALS ? light_of : signal_of, camera_curve((int)table->variant), intervals,
                    pieces);
}

static void add_curve(ColourSteps *steps, int transfer, int intervals, bool clips)
{
    const ColourTable table = {fill_curve, (intervals + 1) * sizeof(CurvePiece), .variant = transfer};
    if (clips)
        colour_steps_clip(steps);
    colour_steps_map(steps, affine_scaling(1 / (1 + 2 * OVERSHOOT), OVERSHOOT / (1 + 2 * OVERSHOOT)));
    colour_steps_clip(steps);
    colour_steps_add(steps, (ColourStep){COLOUR_OP_CURVE, .values = {intervals}, .table = table});
    colour_steps_map(steps, affine_scaling(1 + 2 * HEADROOM, -HEADROOM));
}

static Tags output_tags(const Colorspace *self)
{
    Tags tags = tags_of_side(&self->out, (Tags){AVCOL_SPC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED, AVCOL_TRC_UNSPECIFIED});
    if (self->out.tags.transfer == AVCOL_TRC_UNSPECIFIED && tags.transfer == AVCOL_TRC_BT2020_10 &&
        av_pix_fmt_desc_get(self->base.gpu.filter.as_stock->output.format)->comp[0].depth >= 12)
        tags.transfer = AVCOL_TRC_BT2020_12;
    return tags;
}

static int init(void *state, PassOutput *output)
{
    const Colorspace *self = state;
    const Tags tags = output_tags(self);
    output->format = self->format;
    if (!av_csp_primaries_desc_from_id(tags.primaries) || !camera_curve(tags.transfer) ||
        tags.matrix == AVCOL_SPC_RGB || tags.matrix == AVCOL_SPC_YCGCO || !matrix_from_rgb(tags.matrix, &(Matrix){0}))
        return FILTER_ERROR(self, "Its space, primaries or trc is missing or not supported.");
    return 0;
}

/* In the stock filter's words, since it would have ended the job here too. */
static int check_input(const Colorspace *self, Tags tags)
{
    if (!av_csp_primaries_desc_from_id(tags.primaries))
        return FILTER_ERROR(self, "Unsupported input primaries %d (%s)", tags.primaries,
                            av_color_primaries_name(tags.primaries));
    if (!camera_curve(tags.transfer))
        return FILTER_ERROR(self, "Unsupported input transfer characteristics %d (%s)", tags.transfer,
                            av_color_transfer_name(tags.transfer));
    if (!av_csp_luma_coeffs_from_avcsp(tags.matrix))
        return FILTER_ERROR(self, "Unsupported input colorspace %d (%s)", tags.matrix,
                            av_color_space_name(tags.matrix));
    return 0;
}

static enum AVColorRange range_or(int option, enum AVColorRange tag)
{
    return option == AVCOL_RANGE_UNSPECIFIED ? tag : (enum AVColorRange)option;
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    (void)frame;
    Colorspace *self = state;
    Video *tags = self->base.stock_tags;
    const Tags in = tags_of_side(&self->in, (Tags){tags->matrix, tags->primaries, tags->transfer});
    const Tags out = output_tags(self);
    int status = check_input(self, in);
    if (status < 0)
        return status;
    pass->in.matrix = in.matrix == AVCOL_SPC_BT2020_CL ? AVCOL_SPC_BT2020_NCL : in.matrix;
    pass->in.range = range_or(self->in.range, tags->range);
    if (pass->in.range == AVCOL_RANGE_UNSPECIFIED && !self->base.frame_index)
        av_log(self->base.gpu.filter.log, AV_LOG_WARNING, "Input range not set, assuming tv/mpeg\n");
    pass->out.matrix = out.matrix;
    pass->out.range = range_or(self->out.range, tags->range);
    pass->dither = false;
    self->retagging.changed = out.primaries != (int)tags->primaries || out.transfer != (int)tags->transfer;
    *tags = (Video){.matrix = out.matrix,
                    .range = pass->out.range,
                    .primaries = out.primaries,
                    .transfer = out.transfer,
                    .siting = tags->siting};

    const bool same_primaries = !memcmp(av_csp_primaries_desc_from_id(in.primaries),
                                        av_csp_primaries_desc_from_id(out.primaries), sizeof(AVColorPrimariesDesc));
    if (self->fast || (same_primaries && camera_curve(in.transfer) == camera_curve(out.transfer)))
        return 0;
    add_curve(&pass->steps, in.transfer, DECODER_INTERVALS, self->clips);
    status =
        colour_steps_primaries(&pass->steps, in.primaries, out.primaries, self->adaptation, self->base.gpu.filter.log);
    add_curve(&pass->steps, out.transfer, ENCODER_INTERVALS, self->clips);
    return status;
}

static int finish(void *state, AVFrame *output)
{
    if (((const Colorspace *)state)->retagging.changed)
        frame_drop_side_data(output, side_data_stock_drops_with_colour);
    return 0;
}

#define STATE Colorspace
static const GpuFilterType type = PASS_FILTER("colorspace", "", colorspace_options, FILTER_TIMELINE, .init = init,
                                              .describe = describe, .finish = finish);

static int adapt(Swap *swap)
{
    const enum AVPixelFormat format = swap->output.format;
    if (format != swap->inputs->format && setting_given(&swap->settings, "enable"))
        return swap_refuse(swap, "enable with a change of format is not supported");
    if (setting_is(&swap->settings, "ispace", "gbr"))
        return swap_refuse(swap, "ispace=gbr is not supported");
    const int status =
        settings_put(&swap->settings, "clipgamut", setting_is(&swap->settings, "clipgamut", "rgb") ? "1" : "0");
    return status < 0 ? status
                      : settings_put(&swap->settings, "format",
                                     format == swap->inputs->format ? NULL : av_get_pix_fmt_name(held_format(format)));
}

const Twin colorspace_twin = {"colorspace", &type.type, .adapt = adapt};
