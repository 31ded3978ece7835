#include <string.h>

#include "plugin/quirks.h"
#include "tests/auto/twin_cases.h"
#include "tests/reference/palette.h"
#include "tests/support/example.h"
#include "tests/support/footage.h"

EXAMPLES({"palettegen_cuvf", "stats_mode=diff", .changes_frame_count = true, .changes_flat_pictures = true,
          .downloads = true})

/* Its one small frame is no input for other filters, so it is drawn in front of paletteuse. */
TWIN_FACTS({"palettegen", .is_exact = true, .is_left_out = true})
DRAWN_VALUES({"palettegen.max_colors", "4|16|100|255"})
KNOWN_DIFFERENCES({"`palettegen=use_alpha=1`", "palettegen=[^[]*use_alpha='1'"})

static Frames *palettes(const char *description, const Frames *film)
{
    Frames *out = scratch(sizeof(*out));
    clear_log();
    CHECK_OK(run_graph(opened_graph(description, film->at), film->at, 1, film->count, out));
    return out;
}

static double distance_from_palette(uint32_t colour, const AVFrame *palette, Space space)
{
    double least = INFINITY;
    for (int i = 0; i < 256; i++)
        least = fmin(least, colour_distance(colour, colour_of_pixel(palette, i), space));
    return least;
}

TEST(matches_arithmetic)
{
    enum { WANTED = 24 };
    AVFrame *in = new_film("bgra", 131, 37, 1, 1)->at[0];
    const AVFrame *out = filtered("palettegen_cuvf=25:transparency_color=0x123456", in);
    uint32_t expected[WANTED];
    reference_palette(in, WANTED, expected);
    EACH(colour, expected)
        CHECK_AT_MOST(distance_from_palette(*colour, out, SPACE_RGB), sqrt(3));
    for (int i = 1; i < 255; i++)
        CHECK(i < WANTED ? colour_of_pixel(out, i) > colour_of_pixel(out, i - 1)
                         : colour_of_pixel(out, i) == colour_of_pixel(out, i - 1));
    CHECK_EQUAL(colour_of_pixel(out, 255), 0x123456);
}

static Frames *opaque(Frames *film)
{
    for (int n = 0; n < film->count; n++) {
        EACH_SAMPLE(film->at[n], 3, x, y)
            set_sample(film->at[n], 3, x, y, 255);
    }
    return film;
}

static const char *ratio_of(const AVFrame *palette)
{
    const AVDictionaryEntry *entry = av_dict_get(palette->metadata, "lavfi.color_quant_ratio", NULL, 0);
    CHECK(entry);
    return entry->value;
}

/* An older stock filter finds other colours, but counts the same ones. */
static void check_like_stock(const char *options, const Frames *film)
{
    trying("%s", options);
    const Frames *stock = palettes(text("palettegen=%s", options), film);
    const char *line = text("%s", strstr(logged_text(), " colors generated"));
    const Frames *ours = palettes(text("palettegen_cuvf=%s", options), film);
    line = text("%.*s", (int)strcspn(line, "\n"), line);
    CHECK(logged(line));
    CHECK_EQUAL(ours->count, stock->count);
    for (int n = 0; n < ours->count; n++) {
        CHECK_EQUAL(ours->at[n]->pts, stock->at[n]->pts);
        CHECK(!strcmp(ratio_of(ours->at[n]), ratio_of(stock->at[n])));
        if (STOCK_PALETTES_USE_OKLAB)
            CHECK_FRAMES(ours->at[n], stock->at[n], 0);
    }
}

TEST(gives_the_palette_of_stock)
{
    static const char *const options[] = {"256", "256:0", "40:stats_mode=diff", "4:1:red:single"};
    Frames *film = opaque(new_film("bgra", 131, 37, 4, 2));
    film->at[3] = copy_frame(film->at[2]);
    EACH_SAMPLE(film->at[3], 1, x, y)
        set_sample(film->at[3], 1, x, y, x > 99 ? x + y : sample(film->at[2], 1, x, y));
    EACH(option, options)
        check_like_stock(*option, film);
    check_like_stock("256", opaque(&(Frames){{noise_frame("bgra", 160, 120, 1)}, 1}));
    check_like_stock("256", &(Frames){{flat_frame("bgra", 300, 40, 3, 2, 1)}, 1});
}

TEST(counts_add_up_when_the_table_grows)
{
    check_like_stock("64", opaque(new_film("bgra", 24, 16, 100, 70)));
}

static void restore_memory(void *unused)
{
    (void)unused;
    emulator_configure("memory=8192");
}

TEST(a_small_gpu_counts_a_long_clip)
{
    emulator_configure("memory=2");
    at_test_end(restore_memory, NULL);
    check_like_stock("64", opaque(new_film("bgra", 64, 32, 50, 30)));
}

/* Its translucent colours take slots that belong to opaque ones. */
TEST(the_largest_table_counts_each_colour_once)
{
    AVFrame *in = flat_frame("bgra", 512, 260, 0, 0, 0);
    EACH_SAMPLE(in, 0, x, y) {
        set_sample(in, 0, x, y, x / 2);
        set_sample(in, 2, x, y, y % 10);
        set_sample(in, 3, x, y, y / 10 % 3 * 127);
    }
    filtered("palettegen_cuvf", in);
    CHECK(logged(text("out of %d colors", 256 * 10 * 3)));
}

TEST(yuv_is_read_by_its_tags)
{
    /* Red, in BT.709. */
    AVFrame *in = to_gpu(tag_sdr(flat_frame("nv12", 16, 16, 63, 102, 240), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG));
    CHECK_AT_MOST(colour_distance(colour_of_pixel(filtered("palettegen_cuvf", in), 0), 0xFFFF0000, SPACE_RGBA), 1);
}

TEST(use_alpha_keeps_translucent_colours)
{
    AVFrame *in = flat_frame("bgra", 20, 4, 200, 100, 50);
    EACH_SAMPLE(in, 3, x, y)
        set_sample(in, 3, x, y, 13 * x);
    const AVFrame *out = filtered("palettegen_cuvf=use_alpha=1", in);
    for (int i = 0; i < 256; i++)
        CHECK_EQUAL(colour_of_pixel(out, i), colour_of_pixel(in, FFMIN(i, 19)));
}

TEST(frames_of_another_size_count_whole)
{
    Frames film = {{flat_frame("bgra", 8, 8, 0, 0, 0), flat_frame("bgra", 200, 9, 255, 255, 255)}, 2};
    const AVFrame *out = palettes("palettegen_cuvf=stats_mode=diff", &film)->at[0];
    CHECK_EQUAL(colour_of_pixel(out, 0), 0xFF000000);
    CHECK_EQUAL(colour_of_pixel(out, 1), 0xFFFFFFFF);
}

TEST(no_frames_give_no_palette)
{
    CHECK_EQUAL(palettes("palettegen_cuvf", &(Frames){{new_frame("nv12", 8, 8)}, 0})->count, 0);
}

TEST(one_colour_is_refused)
{
    CHECK_REFUSED("palettegen_cuvf=2", new_frame("nv12", 8, 8), "reserve_transparent=0");
}
