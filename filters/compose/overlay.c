/* overlay_cuvf: draws one video over another. */
#include <libavutil/pixdesc.h>

#include "engine/compose/blender.h"
#include "engine/compose/still.h"
#include "engine/expression.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"
#include "hwctx/pool.h"
#include "plugin/frames.h"

static const VariableName variable_names[] = {SIZE_VARIABLES("main_w", "main_h", in),
                                              SIZE_VARIABLES("W", "H", in),
                                              SIZE_VARIABLES("overlay_w", "overlay_h", out),
                                              SIZE_VARIABLES("w", "h", out),
                                              CHROMA_VARIABLES,
                                              PLACE_VARIABLES,
                                              TIME_VARIABLES,
                                              {0}};

enum { ALPHA_FROM_FRAME, ALPHA_PREMULTIPLIED, ALPHA_STRAIGHT };

typedef struct Overlay {
    GpuFilter gpu;
    char *x_text, *y_text, *opacity_text;
    int per_frame;
    int format;
    int alpha;

    Expression places[2], opacity;
    Variables values;
    Still still;
    Converter converter;
} Overlay;

#define STATE Overlay
static const AVOption options[] = {
    OPTION_STRING("x", x_text, "0", "where the overlay's left edge goes", RUNTIME),
    OPTION_STRING("y", y_text, "0", "where its top edge goes", RUNTIME),
    SYNC_EOF_ACTION_OPTION,
    OPTION_CHOICE("eval", per_frame, "eval", 1, 0, 1, "when x and y are worked out"),
    CHOICE("eval", "init", 0),
    CHOICE("eval", "frame", 1),
    SYNC_SHORTEST_OPTION,
    OPTION_CHOICE("format", format, "format", AV_PIX_FMT_NONE, AV_PIX_FMT_NONE, INT_MAX,
                  "the kind of format that the main picture must have"),
    CHOICE("format", "auto", AV_PIX_FMT_NONE),
    CHOICE("format", "yuv420", AV_PIX_FMT_YUV420P),
    CHOICE("format", "yuv420p10", AV_PIX_FMT_YUV420P10),
    CHOICE("format", "yuv422", AV_PIX_FMT_YUV422P),
    CHOICE("format", "yuv422p10", AV_PIX_FMT_YUV422P10),
    CHOICE("format", "yuv444", AV_PIX_FMT_YUV444P),
    CHOICE("format", "yuv444p10", AV_PIX_FMT_YUV444P10),
    CHOICE("format", "rgb", AV_PIX_FMT_RGB24),
    CHOICE("format", "gbrp", AV_PIX_FMT_GBRP),
    SYNC_REPEATLAST_OPTION,
    OPTION_CHOICE("alpha", alpha, "alpha", ALPHA_FROM_FRAME, 0, ALPHA_STRAIGHT, "what the overlay's colours are"),
    CHOICE("alpha", "auto", ALPHA_FROM_FRAME),
    CHOICE("alpha", "unknown", ALPHA_FROM_FRAME),
    CHOICE("alpha", "straight", ALPHA_STRAIGHT),
    CHOICE("alpha", "premultiplied", ALPHA_PREMULTIPLIED),
    SYNC_MODE_OPTION,
    OPTION_STRING("opacity", opacity_text, "1", "from 0 to 1, worked out for each frame", RUNTIME),
    COMMON_OPTIONS,
};

static int parse_options(Filter *filter)
{
    Overlay *self = (Overlay *)filter;
    int status = expression_parse(filter, &self->places[0], "x", self->x_text, variable_names);
    if (status < 0 || (status = expression_parse(filter, &self->places[1], "y", self->y_text, variable_names)) < 0)
        return status;
    return expression_parse(filter, &self->opacity, "opacity", self->opacity_text, variable_names);
}

static int options_changed(Filter *filter)
{
    Overlay *self = (Overlay *)filter;
    const int status = parse_options(filter);
    if (status >= 0 && !self->per_frame)
        expression_place(self->places, &self->values);
    return status;
}

static void uninit(Filter *filter)
{
    Overlay *self = (Overlay *)filter;
    expression_free(&self->places[0]);
    expression_free(&self->places[1]);
    expression_free(&self->opacity);
    still_free(&self->still);
    converter_free(&self->converter, &self->gpu.stream);
}

static void note_sizes(Variables *values, const Video *main, const Video *overlay)
{
    variables_set_input(values, main);
    values->out[0] = overlay->width;
    values->out[1] = overlay->height;
}

/* What is not a number is off screen. */
static int on_chroma_boundary(double place, double block)
{
    return (isnan(place) ? GPU_MAX_SIDE : (int)av_clipd(place, -GPU_MAX_SIDE, GPU_MAX_SIDE)) & -(int)block;
}

static Layer describe(Overlay *self, const Turn *turn, const Video *main)
{
    Variables *values = &self->values;
    const AVFrame *frame = turn->inputs[1];
    const Video overlay = video_of_frame(frame);
    note_sizes(values, main, &overlay);
    Variables now = *values;
    /* The twin counts from 1, whatever its manual says. */
    variables_set_time(&now, turn->number + 1, turn->pts, &self->gpu.link);
    if (self->per_frame) {
        expression_place(self->places, &now);
        *values = now;
    }
    return (Layer){.frame = frame,
                   .x = on_chroma_boundary(now.place[0], now.chroma[0]),
                   .y = on_chroma_boundary(now.place[1], now.chroma[1]),
                   .opacity = fmin(fmax(expression_value(&self->opacity, &now), 0), 1),
                   .premultiplied = self->alpha == ALPHA_FROM_FRAME ? frame_is_premultiplied(frame)
                                                                    : self->alpha == ALPHA_PREMULTIPLIED};
}

/* Swaps a software frame for its copy on the GPU. */
static int use_still(Overlay *self, Layer *layer)
{
    Still *still = &self->still;
    const int status = still_update(still, &self->gpu, 1, layer->frame, layer->premultiplied);
    layer->frame = still->shown.width ? still->uploaded : NULL;
    layer->x += still->shown.x;
    layer->y += still->shown.y;
    return status;
}

static int process(Filter *filter, Turn *turn)
{
    Overlay *self = (Overlay *)filter;
    const Video main = video_of_frame(turn->inputs[0]);
    Layer layer = turn->inputs[1] ? describe(self, turn, &main) : (Layer){0};
    int status = layer.frame && !layer.frame->hw_frames_ctx ? use_still(self, &layer) : 0;
    if (status < 0)
        return status;
    AVFrame *output;
    if (!layer.frame || !layer_area(&layer, &main).width)
        return turn_pass_on(turn, 0, &output);
    status = turn_draw_on(turn, &output);
    return status < 0 ? status : blender_run(&self->converter, &self->gpu, &layer, output);
}

static int check_format(const Overlay *self, const Video *main)
{
    Layout asked;
    Layout given;
    layout_of(main->format, &given);
    if (self->format == AV_PIX_FMT_NONE ||
        (layout_of(self->format, &asked) && asked.rgb == (video_matrix(main) == AVCOL_SPC_RGB) &&
         (asked.depth > 8) == (given.depth > 8) && asked.chroma_shift_x == given.chroma_shift_x &&
         asked.chroma_shift_y == given.chroma_shift_y))
        return 0;
    return FILTER_ERROR(self,
                        "The option format does not fit the main picture, which stays %s: leave it out, or put "
                        "scale_cuvf=format=... before this filter.",
                        av_get_pix_fmt_name(main->format));
}

static int configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Overlay *self = (Overlay *)filter;
    (void)output;
    const Video main = input_video(&inputs[0]);
    const Video overlay = input_video(&inputs[1]);
    note_sizes(&self->values, &main, &overlay);
    self->values.place[0] = self->values.place[1] = self->values.t = NAN;
    if (!self->per_frame)
        expression_place(self->places, &self->values);
    return check_format(self, &main);
}

const GpuFilterType overlay_filter = {
    GPU_FILTER("overlay_cuvf", "Draw one video over another on the GPU.", options, FILTER_TIMELINE),
    .type.input_names = {"main", "overlay"},
    .needs = OUTPUT_LIKE_INPUT | SOFTWARE_EXTRAS,
    .pairing = &pairing_to_first,
    .init = parse_options,
    .uninit = uninit,
    .configure = configure,
    .options_changed = options_changed,
    .process = process,
};

static int adapt(Swap *swap)
{
    /* Negotiation has already converted the main picture. */
    settings_drop(&swap->settings, "format");
    /* On planes the stock filter draws premultiplied pictures too dark: even an opaque one loses 16 levels. */
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(swap->inputs->format);
    if (format->flags & AV_PIX_FMT_FLAG_PLANAR &&
        (setting_is(&swap->settings, "alpha", "premultiplied") || swap_is_premultiplied(swap, 1)))
        return swap_refuse(swap, "premultiplied alpha on %s would look different", format->name);
    return 0;
}

const Twin overlay_twin = {"overlay", &overlay_filter.type, FOLLOWS_SIZE | PREFERS_SOFTWARE_EXTRAS, adapt};
