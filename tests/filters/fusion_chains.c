/* Random chains, sizes and formats, with and without fusion, against the reference. CUVF_TEST_CHAINS=N draws more. */
#include <libavutil/lfg.h>

#include "tests/reference/chain.h"
#include "tests/reference/colour.h"
#include "tests/reference/tonemap.h"
#include "tests/support/fusion.h"

#define CHAINS 250
#define FRAMES 2
/* Where rounding between two filters is far finer than another that stays, chance decides which error is smaller. */
#define CHANCE 0.01

typedef struct Draw {
    AVLFG random;
    Chain chain;
} Draw;

static int between(Draw *draw, int low, int high)
{
    CHECK(low <= high);
    return low + (int)(av_lfg_get(&draw->random) / 7 % (high - low + 1));
}

static const char *format_now(const Draw *draw)
{
    return av_get_pix_fmt_name(draw->chain.like->format);
}

static const char *any_format(Draw *draw)
{
    int count = 1;
    while (native_format(count))
        count++;
    return between(draw, 0, 2) ? native_format(between(draw, 0, count - 1)) : between(draw, 0, 1) ? "nv12" : "p010le";
}

static AVFrame *same_frame(const Draw *draw)
{
    return copy_frame(draw->chain.like);
}

static int round_down(int value, int block)
{
    return value / block * block;
}

static const char *draw_crop(Draw *draw)
{
    const Planes *planes = chain_planes(&draw->chain);
    const bool exact = !between(draw, 0, 2);
    const int block_x = exact ? 1 : planes->at[1].block_x;
    const int block_y = exact ? 1 : planes->at[1].block_y;
    const int width = round_down(between(draw, FFMAX(planes->width * 2 / 3, 2), planes->width), block_x);
    const int height = round_down(between(draw, FFMAX(planes->height * 2 / 3, 2), planes->height), block_y);
    const int x = round_down(between(draw, 0, planes->width - width), block_x);
    const int y = round_down(between(draw, 0, planes->height - height), block_y);
    chain_move(&draw->chain, planes_cropped(planes, x, y, width, height));
    return text("crop_cuvf=%d:%d:%d:%d:exact=%d", width, height, x, y, exact);
}

static const char *draw_turn(Draw *draw)
{
    static const char *const filters[] = {"hflip_cuvf",       "vflip_cuvf",       "transpose_cuvf=reversal",
                                          "transpose_cuvf=0", "transpose_cuvf=1", "transpose_cuvf=2",
                                          "transpose_cuvf=3"};
    const int turn = between(draw, 1, 7);
    chain_move(&draw->chain, planes_turned(chain_planes(&draw->chain), turn & 4, turn & 1, turn & 2));
    return filters[turn - 1];
}

static const char *draw_pad(Draw *draw)
{
    const Planes *planes = chain_planes(&draw->chain);
    const int x = between(draw, 0, 1) ? 2 * between(draw, 0, 9) : 16 * between(draw, 0, 2);
    const int y = 2 * between(draw, 0, 3);
    const int width = (planes->width | 1) + 1 + x + 2 * between(draw, 0, 3);
    const int height = (planes->height | 1) + 1 + y + 2 * between(draw, 0, 3);
    const bool black = draw->chain.like->color_primaries != AVCOL_PRI_BT709 || between(draw, 0, 1);
    const Planes kept = planes_cropped(planes, 0, 0, round_down(planes->width, planes->at[1].block_x), planes->height);
    chain_move(&draw->chain, planes_padded(&kept, x, y, width, height,
                                           black ? (double[]){0, 0, 0, 1} : (double[]){0.8, 0.2, 0.4, 0.6}));
    return text("pad_cuvf=%d:%d:%d:%d:%s", width, height, x, y, black ? "black" : "0xcc336699");
}

static const char *draw_scale(Draw *draw)
{
    static const char *const kernels[] = {"nearest", "bilinear", "bicubic", "lanczos", "area"};
    const char *kernel = kernels[between(draw, 0, 4)];
    const AVFrame *now = draw->chain.like;
    const bool resizes = between(draw, 0, 2);
    const int width = resizes ? between(draw, 12, 56) : now->width;
    const int height = resizes ? between(draw, 12, 40) : now->height;
    AVFrame *like =
        chain_frame(&draw->chain, resizes && between(draw, 0, 2) ? format_now(draw) : any_format(draw), width, height);
    const char *colours = "";
    if (frame_is_rgb(like)) {
        like->colorspace = AVCOL_SPC_RGB;
        like->color_range = AVCOL_RANGE_JPEG;
    } else {
        if (frame_is_rgb(now) || !between(draw, 0, 4))
            like->colorspace = between(draw, 0, 1) ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
        if (!between(draw, 0, 3))
            like->color_range = between(draw, 0, 1) ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        colours = text(":out_color_matrix=%d:out_range=%d", like->colorspace, like->color_range);
    }
    chain_convert(&draw->chain, like, kernel);
    return text("scale_cuvf=%d:%d:interp_algo=%s:format=%s:dither=none%s", width, height, kernel, format_now(draw),
                colours);
}

typedef struct Levels {
    enum AVColorSpace matrix;
    bool full_range;
    double contrast, saturation, degrees;
} Levels;

/* Contrast turns about the middle code. Both are clipped to what codes can hold. */
static void adjust_levels(const void *context, double pixel[3])
{
    const Levels *levels = context;
    const double middle = levels->full_range ? 0.5 : (127.5 - 16) / 219;
    const double angle = levels->degrees * M_PI / 180;
    rgb_to_ycbcr(levels->matrix, pixel);
    const double u = pixel[1] * levels->saturation;
    const double v = pixel[2] * levels->saturation;
    pixel[0] = (pixel[0] - middle) * levels->contrast + middle;
    pixel[1] = u * cos(angle) - v * sin(angle);
    pixel[2] = u * sin(angle) + v * cos(angle);
    ycbcr_to_rgb(levels->matrix, pixel);
}

static void halve(const void *context, double rgb[3])
{
    (void)context;
    for (int i = 0; i < 3; i++)
        rgb[i] /= 2;
}

static const char *draw_fade(Draw *draw)
{
    chain_change(&draw->chain, same_frame(draw), halve, NULL);
    return "fade_cuvf=in:0:2";
}

static const char *draw_levels(Draw *draw)
{
    const AVFrame *now = draw->chain.like;
    if (frame_is_rgb(now))
        return draw_fade(draw);
    const bool is_eq = between(draw, 0, 1);
    Levels *levels = scratch(sizeof(*levels));
    *levels = (Levels){now->colorspace, now->color_range == AVCOL_RANGE_JPEG, is_eq ? between(draw, 2, 8) / 4.0 : 1,
                       between(draw, 2, 8) / 4.0, is_eq ? 0 : between(draw, 1, 359)};
    chain_change(&draw->chain, same_frame(draw), adjust_levels, levels);
    return is_eq ? text("eq_cuvf=%g:0:%g", levels->contrast, levels->saturation)
                 : text("hue_cuvf=%g:%g", levels->degrees, levels->saturation);
}

static void grade(double rgb[3])
{
    const double red = rgb[0];
    rgb[0] = 0.9 * sqrt(red + 0.1);
    rgb[1] = 0.7 * rgb[1] + 0.3 * red * rgb[2];
    rgb[2] *= rgb[2];
}

static const ReferenceLut lut = {.cube_size = 5, .high = 1, .interpolation = "tetrahedral", .grade = grade};
static const char *lut_path;

static const char *draw_lut(Draw *draw)
{
    chain_change(&draw->chain, same_frame(draw), reference_lut, &lut);
    return text("lut3d_cuvf=%s", lut_path);
}

/* HDR is tone-mapped, and SDR goes to the other primaries. */
static const char *draw_light(Draw *draw)
{
    static const ToneSettings tones = {AVCOL_TRC_SMPTE2084, "reinhard", 0.5, 1000, 203, 0};
    AVFrame *like = same_frame(draw);
    const bool is_hdr = like->color_trc == AVCOL_TRC_SMPTE2084;
    Space *spaces = scratch(2 * sizeof(*spaces));
    spaces[0] = (Space){like->color_primaries, like->color_trc};
    like->color_trc = AVCOL_TRC_BT709;
    like->color_primaries = like->color_primaries == AVCOL_PRI_BT709 ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
    spaces[1] = (Space){like->color_primaries, like->color_trc};
    if (is_hdr && !frame_is_rgb(like))
        tag_sdr(like, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    chain_change(&draw->chain, like, is_hdr ? reference_tonemap : reference_convert,
                 is_hdr ? (const void *)&tones : spaces);
    return is_hdr ? text("tonemap_cuvf=reinhard:0.5:desat=0:peak_nits=1000:dither=none:format=%s", format_now(draw))
                  : text("colorspace_cuvf=primaries=%s", av_color_primaries_name(like->color_primaries));
}

static const char *draw_download(Draw *draw)
{
    static const char *const formats[] = {"yuv420p", "yuv420p10le", "yuv444p", "rgb24", "yuyv422"};
    const char *format = frame_is_rgb(draw->chain.like) ? "gbrp" : formats[between(draw, 0, 4)];
    AVFrame *like = chain_frame(&draw->chain, format, draw->chain.like->width, draw->chain.like->height);
    chain_convert(&draw->chain, like, "bicubic");
    return text("hwdownload_cuvf=format=%s:dither=none", format);
}

static AVFrame *draw_input(Draw *draw, int seed)
{
    const char *format = any_format(draw);
    const int width = between(draw, 20, 70);
    const int height = between(draw, 16, 44);
    AVFrame *input = (between(draw, 0, 3) ? scene_frame : noise_frame)(format, width, height, seed);
    input->color_primaries = AVCOL_PRI_BT709;
    input->color_trc = AVCOL_TRC_BT709;
    if (frame_depth(input) > 8 && between(draw, 0, 1))
        tag_hdr(input, AVCOL_TRC_SMPTE2084);
    else if (frame_is_rgb(input))
        tag_sdr(input, AVCOL_SPC_RGB, AVCOL_RANGE_JPEG);
    else
        tag_sdr(input, AVCOL_SPC_BT709, between(draw, 0, 3) ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG);
    input->chroma_location = between(draw, AVCHROMA_LOC_UNSPECIFIED, AVCHROMA_LOC_TOPLEFT);
    input->sample_aspect_ratio = (AVRational){between(draw, 1, 2), 1};
    return input;
}

static const char *draw_filters(Draw *draw)
{
    static const char *(*const kinds[])(Draw *) = {draw_crop,  draw_crop,  draw_turn, draw_turn,   draw_scale,
                                                   draw_scale, draw_scale, draw_pad,  draw_levels, draw_levels,
                                                   draw_fade,  draw_lut,   draw_light};
    const char *filters = "";
    for (int count = between(draw, 2, 6); count; count--)
        filters = text("%s,%s", filters, kinds[between(draw, 0, FF_ARRAY_ELEMS(kinds) - 1)](draw));
    return between(draw, 0, 2) ? filters + 1 : text("%s,%s", filters + 1, draw_download(draw));
}

TEST(fused_is_at_least_as_close_to_the_reference)
{
    const char *wanted = getenv("CUVF_TEST_CHAINS");
    const long chains = wanted ? strtol(wanted, NULL, 10) : CHAINS;
    lut_path = reference_lut_file(&lut);
    double totals[2] = {0};
    for (int seed = 0; seed < chains; seed++) {
        const size_t mark = resource_mark();
        Draw draw;
        av_lfg_init(&draw.random, seed);
        AVFrame *input = draw_input(&draw, seed);
        draw.chain = chain_from(input);
        const char *filters = draw_filters(&draw);
        trying("seed %d: %dx%d %s through %s", seed, input->width, input->height, av_get_pix_fmt_name(input->format),
               filters);

        const Frames *apart = run_fused(filters, to_gpu(input), FRAMES, false);
        const Frames *fused = run_fused(filters, to_gpu(input), FRAMES, true);
        check_same_properties(fused, apart);
        const double errors[] = {chain_error(&draw.chain, to_host(apart->at[1])),
                                 chain_error(&draw.chain, to_host(fused->at[1]))};
        CHECK_AT_MOST(errors[1], errors[0] * (1 + CHANCE) + CHANCE);
        for (int i = 0; i < 2; i++)
            totals[i] += errors[i];
        release_since(mark);
    }
    /* One rounding to 8 bits alone makes 0.29. */
    trying("all chains");
    CHECK_AT_MOST(totals[1], 0.9 * totals[0]);
    CHECK_AT_MOST(totals[1] / (double)chains, 0.29);
}
