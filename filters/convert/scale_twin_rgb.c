/* swscale's ways to RGB and through it, for the twin of scale. */
#include <string.h>

#include "engine/convert/passes.h"
#include "plugin/quirks.h"
#include "scale_twin.h"

static bool has_flag(const char *flags, const char *name)
{
    return flags && strstr(flags, name);
}

/* On its way to packed RGB of an even width, swscale gives each pair of pixels one colour. */
static bool pairs_pixels(const Scale *scale, const Pass *pass)
{
    Layout in;
    Layout out;
    layout_of(place_of(scale)->inputs->format, &in);
    layout_of(place_of(scale)->output.format, &out);
    return (in.chroma_shift_x || in.chroma_shift_y) && out.rgb && out.components[0].step > out.bytes &&
           pass->out.width % 2 == 0 && !has_flag(scale->flags, "full_chroma_int");
}

/* At an unchanged size it has a shortcut for some formats, which repeats chroma rather than filter it. */
static bool repeats_chroma(const Scale *scale, const Pass *pass)
{
    const enum AVPixelFormat format = without_implied_range(place_of(scale)->inputs->format);
    const enum AVPixelFormat rgb = place_of(scale)->output.format;
    const AVPixFmtDescriptor *out = av_pix_fmt_desc_get(rgb);
    return is_rgb_format(rgb) &&
           (!(out->flags & AV_PIX_FMT_FLAG_PLANAR) || (rgb == AV_PIX_FMT_GBRP && STOCK_READS_COLOUR_TAGS)) &&
           pass->in.width == pass->out.width && pass->in.height == pass->out.height && pass->out.height % 2 == 0 &&
           !has_flag(scale->flags, "accurate_rnd") &&
           (format == AV_PIX_FMT_YUV420P || format == AV_PIX_FMT_YUVA420P || format == AV_PIX_FMT_YUV422P);
}

/* Those two ways to RGB cut fractions off, which darkens the picture. These are the measured means, in 8-bit codes. */
static void darken_as_swscale(Pass *pass, bool is_shortcut)
{
    static const double shortcut[2][3] = {{0.96, 1.45, 0.95}, {0.8, 0.7, 0.85}};
    static const double bt601[] = {1.77, 1.11, 1.45}, bt709[] = {2.18, 1.79, 2.05}, bt2020[] = {1.7, 1.85, 1.8};
    const bool is_full = video_is_full_range(&pass->in);
    const double *codes = is_shortcut                               ? shortcut[is_full]
                          : pass->in.matrix == AVCOL_SPC_BT709      ? bt709
                          : pass->in.matrix == AVCOL_SPC_BT2020_NCL ? bt2020
                                                                    : bt601;
    Affine map = affine_scaling(1, 0);
    for (int c = 0; c < 3; c++)
        map.at[c][3] = -codes[c] / UINT8_MAX;
    if (is_shortcut || !is_full)
        colour_steps_map(&pass->steps, map);
}

/* The first pass stops at 4:2:2, and the second repeats its chroma. */
static int run_in_pairs(ScaleTwin *self, Turn *turn, const Pass *pass, AVFrame **output)
{
    Layout layout;
    layout_of(pass->out.format, &layout);
    Passes passes;
    passes.count = 2;
    Pass *first = &passes.at[0];
    pass_assign(first, pass);
    first->out.format = deep_format(&(Layout){.chroma_shift_x = 1}, layout.has_alpha);
    first->out.matrix = first->in.matrix;
    first->out.range = first->in.range;
    first->out.siting = AVCHROMA_LOC_CENTER;

    Pass *second = &passes.at[1];
    pass_start(second, &first->out);
    second->out = pass->out;
    second->kernel = RESAMPLE_NEAREST;
    second->dither = false;
    if (layout.depth == 8)
        darken_as_swscale(second, false);
    return turn_run_passes(turn, &passes, &self->converter, output);
}

static int run_plainly(ScaleTwin *self, Turn *turn, Pass *pass, AVFrame **output)
{
    const bool repeats = repeats_chroma(&self->scale, pass);
    if (repeats) {
        pass->kernel = RESAMPLE_NEAREST;
        pass->in.siting = AVCHROMA_LOC_CENTER;
        pass->in_shift = (ChromaShift){0};
        pass->by_field = pass->as_swscale = false;
        darken_as_swscale(pass, av_pix_fmt_desc_get(pass->out.format)->comp[0].depth == 8);
    }
    return !repeats && pairs_pixels(&self->scale, pass) ? run_in_pairs(self, turn, pass, output)
                                                        : turn_run_pass(turn, pass, output);
}

static bool is_bt601(enum AVColorSpace matrix)
{
    return matrix == AVCOL_SPC_BT470BG || matrix == AVCOL_SPC_SMPTE170M;
}

bool scale_twin_changes_matrix(const Pass *pass)
{
    const enum AVColorSpace in = pass->in.matrix;
    const enum AVColorSpace out = pass->out.matrix;
    return in != out && in != AVCOL_SPC_RGB && out != AVCOL_SPC_RGB && !(is_bt601(in) && is_bt601(out));
}

/* swscale changes primaries and transfers in RGB at the input's size, and matrices at the smaller one. The second is
 * worth two passes only for the kernels with parameters, which may blur chroma on both ways. */
int scale_twin_run(ScaleTwin *self, Turn *turn, Pass *pass, const Video *given, AVFrame **output)
{
    const Video *in = &pass->in;
    const Video *out = &pass->out;
    const bool recolours = stock_colours_differ(given, &turn->tags) && !is_grey(in->format) && !is_grey(out->format);
    if (!recolours && (pass->kernel < FIRST_TUNED_KERNEL || !scale_twin_changes_matrix(pass)))
        return run_plainly(self, turn, pass, output);
    const Video *size = recolours || in->width * in->height <= out->width * out->height ? in : out;
    Passes passes;
    passes.count = 1;
    pass_assign(passes.at, pass);
    passes_split(
        &passes,
        (Video){.width = size->width, .height = size->height, .matrix = AVCOL_SPC_RGB, .range = AVCOL_RANGE_JPEG});
    const int status =
        recolours ? colour_steps_as_swscale(&passes.at[0].steps, &self->colours, turn->inputs[0], given, &turn->tags)
                  : 0;
    return status < 0 ? status : turn_run_passes(turn, &passes, &self->converter, output);
}
