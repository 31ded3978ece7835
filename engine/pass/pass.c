/* What a pass comes to, from its description alone. */
#include "pass.h"

#include <string.h>

#include <libavutil/pixdesc.h>

#include "colour_stage.h"
#include "ends.h"

void pass_start(Pass *pass, const Video *video)
{
    memset(pass, 0, offsetof(Pass, steps.at));
    pass->in = pass->out = *video;
    pass->kernel = RESAMPLE_BICUBIC;
    pass->dither = true;
}

void pass_start_on(Pass *pass, const AVFrame *frame, const Video *video)
{
    pass_start(pass, video);
    pass->left = (int)frame->crop_left;
    pass->top = (int)frame->crop_top;
}

void pass_assign(Pass *to, const Pass *from)
{
    memcpy(to, from, offsetof(Pass, steps.at) + from->steps.count * sizeof(ColourStep));
}

/* A step's table says which source it has, whatever the reference to that. */
static bool same_step(const ColourStep *a, const ColourStep *b)
{
    const size_t source = offsetof(ColourStep, source);
    const size_t rest = source + sizeof(AVBufferRef *);
    return !memcmp(a, b, source) && !memcmp((const char *)a + rest, (const char *)b + rest, sizeof(*a) - rest);
}

bool pass_equals(const Pass *a, const Pass *b)
{
    bool same = !memcmp(a, b, offsetof(Pass, steps.at));
    for (int i = 0; same && i < a->steps.count; i++)
        same = same_step(&a->steps.at[i], &b->steps.at[i]);
    return same;
}

/* The two BT.601 tags name one matrix, and luma alone has none, except to swscale. */
static void drop_needless_conversion(const Pass *pass, Image *in, Image *out)
{
    const bool both_bt601 = (in->matrix == AVCOL_SPC_BT470BG || in->matrix == AVCOL_SPC_SMPTE170M) &&
                            (out->matrix == AVCOL_SPC_BT470BG || out->matrix == AVCOL_SPC_SMPTE170M);
    if (in->matrix == AVCOL_SPC_RGB || out->matrix == AVCOL_SPC_RGB)
        return;
    if (both_bt601 || !in->layout.has_chroma)
        in->matrix = out->matrix;
    else if (!out->layout.has_chroma && !pass->as_swscale)
        out->matrix = in->matrix;
}

Rect within_bars(const Pass *pass)
{
    const Margins *bars = &pass->bars;
    return (Rect){bars->left, bars->top, pass->out.width - bars->left - bars->right,
                  pass->out.height - bars->top - bars->bottom};
}

Image untrimmed(Image image, const Margins *trim)
{
    for (Component *component = image.components; component < image.components + 4; component++) {
        component->x.origin += trim->left;
        component->x.extent += trim->left + trim->right;
        component->y.origin += trim->top;
        component->y.extent += trim->top + trim->bottom;
    }
    return image;
}

Video written_video(const Pass *pass)
{
    Video video = pass->out;
    video.matrix = video_matrix(&pass->out);
    video.width = within_bars(pass).width;
    video.height = within_bars(pass).height;
    return video;
}

void shift_chroma(Image *image, ChromaShift shift)
{
    for (int i = 1; i < ALPHA; i++) {
        image->components[i].x.origin += shift.x;
        image->components[i].y.origin += shift.y;
    }
}

Ends ends_of(const Pass *pass, const GpuPicture *in, const GpuPicture *out)
{
    const Video written = written_video(pass);
    Ends ends = {.stored = image_of(in, &pass->in, pass->left, pass->top),
                 .out = image_of(out, &written, within_bars(pass).x, within_bars(pass).y)};
    if (pass->chroma_offset_x || pass->chroma_offset_y) {
        const Image offset =
            image_of(in, &pass->in, pass->left + pass->chroma_offset_x, pass->top + pass->chroma_offset_y);
        memcpy(&ends.stored.components[1], &offset.components[1], 2 * sizeof(Component));
    }
    shift_chroma(&ends.stored, pass->in_shift);
    shift_chroma(&ends.out, pass->out_shift);
    drop_needless_conversion(pass, &ends.stored, &ends.out);
    ends.in = pass->orientation ? image_turned(&ends.stored, pass->orientation, pass->in.siting) : ends.stored;
    ends.window = untrimmed(ends.out, &pass->trim);
    return ends;
}

static int64_t area_of(const Image *image)
{
    return (int64_t)image->components[0].x.count * image->components[0].y.count;
}

static bool has_partial_chroma(const Image *image)
{
    const Component *chroma = &image->components[1];
    return chroma->x.extent % chroma->x.spacing || chroma->y.extent % chroma->y.spacing;
}

bool stretches_chroma(const Pass *pass, const Image *in, const Image *out)
{
    return pass->as_swscale && (has_partial_chroma(in) || has_partial_chroma(out)) &&
           !same_sites(&in->components[1], &out->components[1]);
}

/* Resampling works the same from either side, but for the ties of `nearest`. Rows are reversed for free. */
static bool can_turn_last(const Pass *pass, const Image *in, const Image *out)
{
    return pass->orientation & ~MIRROR_Y && area_of(out) < area_of(in) && !pass->by_field &&
           !stretches_chroma(pass, in, out) && pass->kernel != RESAMPLE_NEAREST && plane_stage_writes(&out->layout);
}

PassWork work_between(const Pass *pass, const Image *in, const Image *out)
{
    const bool connects = colour_stage_connects(in, out) && !stretches_chroma(pass, in, out);
    const bool weights_convert = in->matrix == out->matrix || (in->matrix == AVCOL_SPC_RGB && !connects);
    return (PassWork){.repacks = without_implied_range(pass->in.format) != without_implied_range(pass->out.format),
                      .recodes = in->matrix != out->matrix ||
                                 video_is_full_range(&pass->in) != video_is_full_range(&pass->out),
                      .resamples = !connects,
                      .resizes = !same_sites(&in->components[0], &out->components[0]),
                      .turns_last = !pass->steps.count && weights_convert && can_turn_last(pass, in, out),
                      .colours = pass->steps.count || !weights_convert,
                      .dithers = colour_steps_any(&pass->steps, STEP_BANDS) || out->layout.depth < in->layout.depth};
}

PassWork pass_work(const Pass *pass)
{
    const Ends ends =
        ends_of(pass, &(GpuPicture){.format = pass->in.format}, &(GpuPicture){.format = pass->out.format});
    return work_between(pass, &ends.in, &ends.window);
}

bool pass_only_moves(const PassWork *work)
{
    return !work->repacks && !work->recodes && !work->resamples && !work->colours;
}

/* In 4:2:0, a change of colours gives each pixel chroma from the rows around it, unless the steps work on the codes. */
bool pass_mixes_rows(const Pass *pass, const PassWork *work)
{
    const ColourSteps *steps = &pass->steps;
    const bool keeps_to_codes =
        !work->recodes && steps->first_codes == video_matrix(&pass->in) && colour_steps_all(steps, STEP_ADJUSTS_LEVELS);
    return work->resamples ||
           (work->colours && av_pix_fmt_desc_get(pass->out.format)->log2_chroma_h && !keeps_to_codes);
}

void pass_keep_fields_apart(Pass *pass)
{
    const PassWork work = pass_work(pass);
    pass->by_field = !(pass->orientation & TRANSPOSE) && pass_mixes_rows(pass, &work);
}

bool pass_keeps_places(const Pass *pass, int width, int height)
{
    return pass->in.width == width && pass->in.height == height && pass->out.width == width &&
           pass->out.height == height && !pass->orientation && margins_empty(&pass->trim) && margins_empty(&pass->bars);
}

bool pass_changes_nothing(const Pass *pass, const GpuPicture *picture)
{
    if (pass->steps.count || without_implied_range(pass->out.format) != picture->format ||
        !pass_keeps_places(pass, picture->width, picture->height))
        return false;
    const PassWork work = pass_work(pass);
    return pass_only_moves(&work);
}
