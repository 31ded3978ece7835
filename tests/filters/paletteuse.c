#include <string.h>

#include <libavfilter/buffersink.h>

#include "plugin/quirks.h"
#include "tests/auto/twin_cases.h"
#include "tests/reference/palette.h"
#include "tests/support/example.h"
#include "tests/support/footage.h"

EXAMPLES({"paletteuse_cuvf", "new=1:diff_mode=rectangle",
          .before = "split[a][b];[b]palettegen_cuvf=16:stats_mode=single[p];[a][p]", .held_frames = 2,
          .waits_for_gpu = true, .downloads = true})

TWIN_FACTS({"paletteuse", .is_exact = true,
            .second = "palettegen|palettegen=32|palettegen=stats_mode=diff|palettegen=stats_mode=single"})
DRAWN_VALUES({"paletteuse.alpha_threshold", "0|1|200|255"}, {"paletteuse.mean_err", ""},
             {"paletteuse.debug_accuracy", ""})
KNOWN_DIFFERENCES({"A palette after a twin that rounds",
                   ",(split[^;]*;[^;]*)?palette|palette.*( on [a-z]+ [^rgb]| gray| rgb48| changing)",
                   .needs_rounding = true},
                  {"`paletteuse` between two colours that are equally near", "paletteuse"},
                  {"Both, before FFmpeg 6.0", LIBAVFILTER_VERSION_MAJOR < 9 ? "palette" : "^$"},
                  {"Both, on a picture with alpha", "palette.* on [a-z]+ (rgba|yuva)"},
                  {"`paletteuse=new=1:diff_mode=rectangle`", "single.*diff_mode='rectangle':new='1'"})

/* What stock's whole-number OkLab may be off by, on pictures that are not near black. */
#define OKLAB_ROUNDING 2e-4

static const char *const dithers[] = {"none",       "bayer",   "heckbert", "floyd_steinberg", "sierra2",
                                      "sierra2_4a", "sierra3", "burkes",   "atkinson"};

static AVFrame *with_alpha(AVFrame *frame, int level)
{
    EACH_SAMPLE(frame, 3, x, y)
        set_sample(frame, 3, x, y, level);
    return frame;
}

static AVFrame *picture(int width, int height, unsigned seed)
{
    return with_alpha(scene_frame("bgra", width, height, seed), 255);
}

static AVFrame *mapped(const char *description, AVFrame *frame, AVFrame *palette)
{
    return filtered_from(description, (AVFrame *[]){frame, palette});
}

/* Each frame of `inputs` is followed by its palette. */
static Frames *all_mapped(const char *description, AVFrame *const *inputs, int count)
{
    return filtered_frames(description, inputs, 2, count);
}

static void check_same_picture(const AVFrame *actual, const AVFrame *expected)
{
    CHECK_FRAMES(actual, expected, 0);
    CHECK(!memcmp(actual->data[1], expected->data[1], AVPALETTE_SIZE));
}

/* The tallest has three bands of rows, and the last of them one row. */
TEST(each_dither_matches_arithmetic)
{
    static const int sizes[][2] = {{37, 65}, {1, 34}, {133, 2}};
    AVFrame *palette = filtered("palettegen=32", picture(40, 40, 2));
    EACH(dither, dithers) {
        EACH(size, sizes) {
            trying("%s on %dx%d", *dither, (*size)[0], (*size)[1]);
            AVFrame *in = scene_frame("bgra", (*size)[0], (*size)[1], 1);
            const AVFrame *out = mapped(text("paletteuse_cuvf=%s:alpha_threshold=100", *dither), in, palette);
            CHECK_AT_MOST(worst_choice(in, out, *dither, SPACE_OKLAB, 100), OKLAB_ROUNDING);
        }
    }
}

TEST(gives_the_indices_of_stock)
{
    if (!STOCK_PALETTES_USE_OKLAB)
        skip("this FFmpeg's paletteuse does not work in OkLab");
    AVFrame *in = with_alpha(noise_frame("bgra", 50, 40, 1), 255);
    AVFrame *palette = filtered("palettegen", in);
    EACH(dither, dithers) {
        trying("%s", *dither);
        check_same_picture(mapped(text("paletteuse_cuvf=%s:1", *dither), in, palette),
                           mapped(text("paletteuse=%s:1", *dither), in, palette));
    }
}

TEST(the_twin_measures_colours_as_stock_does)
{
    AVFrame *in = picture(45, 40, 1);
    AVFrame *palette = filtered("palettegen", picture(40, 40, 2));
    const Space space = STOCK_PALETTES_USE_OKLAB ? SPACE_OKLAB : SPACE_RGB;
    CHECK_AT_MOST(worst_choice(in, mapped("paletteuse", in, palette), "sierra2_4a", space, 0), OKLAB_ROUNDING);
    set_variable("CUVF_AUTO", "1");
    set_variable("CUVF_AUTO_ALWAYS", "1");
    CHECK_AT_MOST(worst_choice(in, mapped("paletteuse", in, palette), "sierra2_4a", space, 0), OKLAB_ROUNDING);
    CHECK(logged("moved to the GPU: paletteuse."));
}

/* The table is made once 2^18 pixels have been seen, and again for another palette. */
TEST(the_table_gives_what_a_search_does)
{
    AVFrame *in = with_alpha(noise_frame("bgra", 512, 260, 1), 255);
    AVFrame *palette = filtered("palettegen", picture(40, 40, 2));
    AVFrame *other = filtered("palettegen=16", with_alpha(noise_frame("bgra", 20, 20, 2), 255));
    set_variable("CUVF_AUTO", "1");
    set_variable("CUVF_AUTO_ALWAYS", "1");
    const Frames *out = all_mapped("paletteuse=new=1", (AVFrame *[]){in, palette, in, palette, in, other}, 3);
    CHECK(logged("moved to the GPU: paletteuse."));
    check_same_picture(out->at[1], out->at[0]);
    check_same_picture(out->at[2], mapped("paletteuse", in, other));
}

TEST(diff_mode_dithers_only_the_rectangle_that_changed)
{
    enum { LEFT = 5, TOP = 3, WIDTH = 130, HEIGHT = 36 };
    AVFrame *first = picture(141, 45, 1);
    AVFrame *second = copy_frame(first);
    set_sample(second, 0, LEFT, TOP + HEIGHT - 1, 0);
    set_sample(second, 2, LEFT + WIDTH - 1, TOP, 0);
    AVFrame *palette = filtered("palettegen=16", first);
    AVFrame *other = filtered("palettegen=8", first);
    AVFrame *inputs[] = {first, palette, second, palette, second, palette, second, other};
    const Frames *out = all_mapped("paletteuse_cuvf=sierra3:diff_mode=rectangle:new=1", inputs, 4);

    const AVFrame *inner = mapped("paletteuse_cuvf=sierra3",
                                  filtered(text("crop=%d:%d:%d:%d", WIDTH, HEIGHT, LEFT, TOP), second), palette);
    EACH_SAMPLE(first, 0, x, y) {
        const bool is_inside = x >= LEFT && x < LEFT + WIDTH && y >= TOP && y < TOP + HEIGHT;
        CHECK_EQUAL(sample(out->at[1], 0, x, y),
                    is_inside ? sample(inner, 0, x - LEFT, y - TOP) : sample(out->at[0], 0, x, y));
        if (x + 1 < first->width || y + 1 < first->height)
            CHECK_EQUAL(sample(out->at[2], 0, x, y), sample(out->at[1], 0, x, y));
    }
    check_same_picture(out->at[3], mapped("paletteuse_cuvf=sierra3", second, other));
}

TEST(without_new_the_first_palette_stays)
{
    AVFrame *in = picture(20, 20, 1);
    AVFrame *inputs[] = {in, filtered("palettegen=16", in), in, filtered("palettegen=4", in)};
    const Frames *out = all_mapped("paletteuse_cuvf", inputs, 2);
    check_same_picture(out->at[1], out->at[0]);
}

TEST(the_palette_may_have_any_shape_order_and_format)
{
    AVFrame *in = scene_frame("bgra", 30, 20, 1);
    AVFrame *palette = filtered("palettegen", in);
    const AVFrame *expected = mapped("paletteuse_cuvf", in, palette);
    AVFrame *row = new_frame("bgra", 256, 1);
    for (int i = 0; i < 256; i++)
        ((uint32_t *)row->data[0])[i] = colour_of_pixel(palette, (i * 5 + 9) % 256);
    check_same_picture(mapped("paletteuse_cuvf", in, row), expected);
    check_same_picture(mapped("null[a];format=rgba,hwupload_cuvf[p];[a][p]paletteuse_cuvf", in, row), expected);
}

TEST(a_palette_without_transparency_shows_hidden_colours)
{
    AVFrame *in = scene_frame("bgra", 30, 20, 1);
    const AVFrame *out = mapped("paletteuse_cuvf", in, filtered("palettegen=32:0", in));
    CHECK_AT_MOST(worst_choice(in, out, "sierra2_4a", SPACE_OKLAB, 0), OKLAB_ROUNDING);
}

TEST(use_alpha_matches_four_components)
{
    AVFrame *in = scene_frame("bgra", 40, 34, 1);
    const AVFrame *out = mapped("paletteuse_cuvf=use_alpha=1", in, filtered("palettegen_cuvf=use_alpha=1", in));
    CHECK_EQUAL(worst_choice(in, out, "sierra2_4a", SPACE_RGBA, 0), 0);
}

TEST(a_late_palette_serves_the_frames_before_it)
{
    AVFrame *in = picture(20, 20, 1);
    AVFrame *inputs[] = {in, filtered("palettegen", in)};
    const Frames *out = filtered_frames("null[a];trim=end_frame=1,setpts=9[p];[a][p]paletteuse_cuvf", inputs, 0, 3);
    check_same_picture(out->at[0], filtered_from("paletteuse_cuvf", inputs));
    CHECK_EQUAL(out->at[2]->pts, 2);
}

TEST(a_backlog_leaves_as_it_is_asked_for)
{
    enum { COUNT = 20 };
    AVFrame *in = to_gpu(scene_frame("nv12", 16, 16, 1));
    Graph *graph = opened_graph("split[a][b];[a]palettegen_cuvf[p];[b][p]paletteuse_cuvf", &in);
    for (in->pts = 0; in->pts < COUNT; in->pts++)
        CHECK_OK(graph_send(graph, 0, in));
    CHECK_OK(graph_send(graph, 0, NULL));
    for (int n = 0; n < COUNT; n++) {
        AVFrame *out = keep_frame(av_frame_alloc());
        CHECK_OK(av_buffersink_get_frame(graph->sinks[0], out));
        CHECK_EQUAL(out->pts, n);
        /* Each frame that has not been dithered yet still holds the input. */
        CHECK(av_buffer_get_ref_count(in->buf[0]) >= COUNT - n - 3);
    }
}

TEST(follows_a_change_of_size)
{
    AVFrame *palette = filtered("palettegen", picture(20, 20, 1));
    AVFrame *inputs[] = {picture(20, 20, 1), palette, picture(150, 40, 2), palette};
    check_same_picture(all_mapped("paletteuse_cuvf=diff_mode=rectangle", inputs, 2)->at[1],
                       filtered_from("paletteuse_cuvf", inputs + 2));
}

TEST(bad_palettes_are_refused)
{
    check_refused_at_set_up("paletteuse_cuvf", (AVFrame *[]){picture(8, 8, 1), picture(16, 17, 1)}, "size 16x17");
    CHECK_REFUSED("null[a];trim=start_frame=5[p];[a][p]paletteuse_cuvf", picture(16, 16, 1), "without a palette");
}
