/* fade_cuvf: to and from a colour, or transparency. */
#include <string.h>

#include <libavutil/pixdesc.h>

#include "engine/options.h"
#include "engine/pass/paint.h"
#include "engine/pass_filter.h"

#define STOCK_STEPS 65536

typedef struct Fade {
    PassFilter base;
    int fades_out, start_frame, frames, alpha;
    int64_t start_time, duration; /* microseconds */
    uint8_t colour[4];
    bool has_started, has_ended;
    int64_t first_frame, first_pts; /* where the fade counts from */
} Fade;

#define OPTION_DURATION(name, field, help) OPTION(DURATION, name, field, help, .max = (double)INT64_MAX)

#define STATE Fade
static const AVOption options[] = {
    OPTION_CHOICE("type", fades_out, "type", 0, 0, 1, "direction"),
    OPTION_CHOICE("t", fades_out, "type", 0, 0, 1, "direction"),
    CHOICE("type", "in", 0),
    CHOICE("type", "out", 1),
    OPTION_INT("start_frame", start_frame, 0, 0, INT_MAX, "the first frame of the fade"),
    OPTION_INT("s", start_frame, 0, 0, INT_MAX, "the first frame of the fade"),
    OPTION_INT("nb_frames", frames, 25, 1, INT_MAX, "its length in frames"),
    OPTION_INT("n", frames, 25, 1, INT_MAX, "its length in frames"),
    OPTION_BOOL("alpha", alpha, 0, "fade only alpha"),
    OPTION_DURATION("start_time", start_time, "the time at which it starts"),
    OPTION_DURATION("st", start_time, "the time at which it starts"),
    OPTION_DURATION("duration", duration, "its length in time, in place of nb_frames"),
    OPTION_DURATION("d", duration, "its length in time, in place of nb_frames"),
    OPTION(COLOR, "color", colour, "the colour to fade to or from", .default_val.str = "black"),
    OPTION(COLOR, "c", colour, "the colour to fade to or from", .default_val.str = "black"),
    COMMON_OPTIONS,
};

static int shape(void *state, Pass *pass)
{
    if (((const Fade *)state)->alpha && !format_has_alpha(pass->in.format))
        return FILTER_ERROR(state,
                            "alpha=1 needs a format with alpha, not %s: put scale_cuvf=format=yuva420p before it.",
                            av_get_pix_fmt_name(pass->in.format));
    return 0;
}

/* From 0 to 1. The fade starts once both its frame and its time have come, and never starts again. */
static double progress_at(Fade *fade, int64_t pts)
{
    const AVRational time_base = fade->base.gpu.link.time_base;
    const int64_t start_pts = av_rescale_q(fade->start_time, AV_TIME_BASE_Q, time_base);
    const int64_t duration = av_rescale_q(fade->duration, AV_TIME_BASE_Q, time_base);
    const bool as_stock = fade->base.gpu.filter.as_stock;
    const int64_t index = fade->base.frame_index;
    if (!fade->has_started) {
        if (index < fade->start_frame || ((start_pts || as_stock) && pts < start_pts))
            return 0;
        fade->has_started = true;
        fade->first_frame = start_pts && !fade->start_frame ? index : fade->start_frame;
        fade->first_pts = !start_pts && fade->start_frame ? pts : start_pts;
    }
    double progress = (double)(index - fade->first_frame) / fade->frames;
    if (fade->duration && (duration || !as_stock))
        progress = ((double)pts - (double)fade->first_pts) / (double)FFMAX(duration, 1);
    fade->has_ended |= as_stock ? progress > 1 || (fade->duration && !duration && progress > 0) : progress >= 1;
    /* The stock filter's step from frame to frame is a whole number of 65536ths. */
    if (as_stock && !duration)
        progress *= 1 - (double)(STOCK_STEPS % fade->frames) / STOCK_STEPS;
    return fade->has_ended ? 1 : av_clipd(progress, 0, 1);
}

/* On its way to black, the stock filter dims every byte of a packed pixel. */
static bool dims_alpha_too(const Fade *fade, const Video *video)
{
    const uint64_t flags = av_pix_fmt_desc_get(video->format)->flags;
    return fade->base.gpu.filter.as_stock && flags & AV_PIX_FMT_FLAG_ALPHA && !(flags & AV_PIX_FMT_FLAG_PLANAR) &&
           !memcmp(fade->colour, (const uint8_t[]){0, 0, 0, UINT8_MAX}, sizeof(fade->colour));
}

static int describe(void *state, const AVFrame *frame, Pass *pass)
{
    Fade *fade = state;
    const double progress = progress_at(fade, frame->pts);
    const double faded = fade->fades_out ? progress : 1 - progress;
    if (faded == 0)
        return 0;

    Paint paint = {0};
    const bool is_black = !(fade->colour[0] | fade->colour[1] | fade->colour[2]);
    const int status =
        fade->alpha || is_black ? 0 : paint_of(fade->colour, &pass->in, &paint, fade->base.gpu.filter.log);
    if (status < 0)
        return status;
    const Affine to_yuv = matrix_or_bt2020(video_matrix(&pass->in));
    Affine blend = affine_scaling(fade->alpha ? 1 : 1 - faded, 0);
    for (int i = 0; i < 3; i++)
        blend.at[i][3] = faded * paint.values[i];
    colour_steps_map(&pass->steps, affine_then(affine_then(to_yuv, blend), affine_inverse(to_yuv)));
    pass->steps.first_codes = pass->steps.last_codes = video_matrix(&pass->in);
    if (fade->alpha || dims_alpha_too(fade, &pass->in))
        colour_steps_level_alpha(&pass->steps, &pass->in, 1 - faded, 0);
    return 0;
}

const GpuFilterType fade_filter = PASS_FILTER("fade_cuvf", "Fade in or out on the GPU.", options, FILTER_TIMELINE,
                                              .shape = shape, .describe = describe);

/* The stock filter's black goes by the format, and is 0 in those with alpha at 8 bits. */
static void read_tags(const Filter *filter, const Video *given, Video *taken)
{
    (void)filter;
    Layout layout;
    layout_of(given->format, &layout);
    const bool starts_at_zero =
        implies_full_range(given->format) || !layout.has_chroma || (layout.has_alpha && layout.depth == 8);
    taken->range = starts_at_zero ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

const Twin fade_twin = {"fade", &fade_filter.type, FOLLOWS_SIZE, .read_tags = read_tags};
