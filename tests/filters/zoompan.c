#include "plugin/frames.h"
#include "tests/auto/twin_cases.h"
#include "tests/reference/warp.h"
#include "tests/support/beside_stock.h"
#include "tests/support/example.h"
#include "tests/support/swapped.h"

EXAMPLES({"zoompan_cuvf", "z=zoom+0.3:x=on:d=2:s=46x26", .changes_frame_count = true})

DRAWN_VALUES({"zoompan.zoom", "zoom+0.1|1+on/20|2|pzoom+0.05|3-it"}, {"zoompan.x", "iw/2-iw/zoom/2|on*3|px+1|x+2.5"},
             {"zoompan.y", "ih/2-ih/zoom/2|frame*5|ih"}, {"!zoompan.d", "1|2|1+mod(in,2)"},
             {"!zoompan.s", "96x64|160x120|75x51"}, {"zoompan.fps", "30|10"})

TEST(windows_match_arithmetic)
{
    static const char *const formats[] = {"nv12", "p010", "yuv444p16"};
    static const struct {
        double zoom, x, y;
        const char *options, *kernel;
    } windows[] = {{1, 0, 0, "", "sharp"},
                   {1.37, 10.3, 7.6, "", "sharp"},
                   {7.7, 100.01, 50.5, ":interp_algo=lanczos", "lanczos"},
                   {3.1, 20.2, 1.9, ":interp_algo=bilinear", "bilinear"},
                   {1.1, 3, 2, ":antialias=0", "sharp"}};
    EACH(format, formats) {
        AVFrame *in = noise_frame(*format, 200, 120, 1);
        EACH(window, windows) {
            const char *description =
                text("zoompan_cuvf=%g:%g:%g:1:96x50%s", window->zoom, window->x, window->y, window->options);
            trying("%s on %s", description, *format);
            const double matrix[] = {
                200 / window->zoom / 96, 0, window->x, 0, 120 / window->zoom / 50, window->y, 0, 0, 1};
            check_warp(filtered(description, in), in,
                       &(WarpModel){map_by_matrix, matrix, window->kernel,
                                    strstr(description, "antialias") ? NEVER_WIDENED : ALWAYS_WIDENED});
        }
    }
}

/* On a ramp, a sample's value says where it came from. */
TEST(it_moves_by_fractions_of_a_pixel_where_stock_jumps)
{
    AVFrame *ramp = flat_frame("yuv420p", 20, 8, 0, 128, 128);
    EACH_SAMPLE(ramp, 0, x, y)
        set_sample(ramp, 0, x, y, 20 + 10 * x);
    const Frames one = {{ramp}, 1};
    const char *options = "z=2:x=4+on/5:d=11:s=10x4";
    const Frames *smooth = all_outputs(text("zoompan_cuvf=%s", options), &one);
    const Frames *stock = all_outputs(text("zoompan=%s", options), &one);
    CHECK_EQUAL(smooth->count, 11);
    for (int n = 0; n < 11; n++) {
        CHECK_NEAR(sample(smooth->at[n], 0, 4, 1), 100 + 2 * n, 0.5);
        CHECK_EQUAL(sample(stock->at[n], 0, 4, 1), n < 10 ? 100 : 120);
    }
    check_swapped("zoompan", text("zoompan=%s", options), &one, 0);
}

TEST(twins_have_stock_times_variables_and_pictures)
{
    static const char *const graphs[] = {
        "zoompan=z=zoom+0.3:x=px+3:y=frame*4:d=3:s=64x48:fps=30",
        "zoompan=z=pzoom+0.2+it:x=x+duration+pduration:y=ot*50:d=2+in-it*25:s=128x72",
        "zoompan=z=0/0:x=1e9:y=-5:d=0:s=50x30",
    };
    /* On a ramp, swscale's own rounding is small, and a window that is one chroma sample off is not. */
    const Frames *film = new_film("yuv420p", 96, 64, 3, 2);
    for (int i = 0; i < 3 * film->count; i++) {
        EACH_SAMPLE(film->at[i / 3], i % 3, x, y)
            set_sample(film->at[i / 3], i % 3, x, y, i + (x + y) * (i % 3 ? 6 : 3) / 2);
    }
    EACH(graph, graphs)
        check_swapped("zoompan", *graph, film, 1);
    AVFrame *in = small_footage("yuvj420p");
    const char *ken_burns = "zoompan=z=1.3:x=iw/2-iw/zoom/2:y=ih/2-ih/zoom/2:d=1:s=128x72";
    CHECK_AT_MOST(45, difference(filtered_by_twins(ken_burns, &in), filtered(ken_burns, in)).psnr);
}

TEST(outputs_keep_colours_and_have_their_own_times)
{
    Frames *film = new_film("nv12", 32, 600, 2, 1);
    film->at[0]->pts = 70;
    film->at[1]->pts = 9000;
    film->at[0]->color_range = film->at[1]->color_range = AVCOL_RANGE_JPEG;
    film->at[0]->colorspace = film->at[1]->colorspace = AVCOL_SPC_UNSPECIFIED;
    CHECK(av_frame_new_side_data(film->at[0], AV_FRAME_DATA_A53_CC, 3));
    const Frames *out = outputs_at_own_times("zoompan_cuvf=d=3-in:s=32x32:fps=60", film);
    CHECK_TIMES(out, "0 1 2 3 4");
    for (int n = 0; n < out->count; n++) {
        CHECK(out->at[n]->color_range == AVCOL_RANGE_JPEG && out->at[n]->colorspace == AVCOL_SPC_BT709);
        CHECK_EQUAL(av_frame_get_side_data(out->at[n], AV_FRAME_DATA_A53_CC) != NULL, n == 0);
    }
}

TEST(bad_input_gives_a_picture_or_one_line)
{
    AVFrame *in = noise_frame("nv12", 32, 24, 1);
    CHECK_FRAMES(filtered("zoompan_cuvf=0/0:0/0:1/0:0/0:32x24", in), in, 0);
    CHECK_FRAMES(filtered("zoompan_cuvf=z=10:d=-3:s=8x8", flat_frame("nv12", 1, 1, 50, 60, 70)),
                 flat_frame("nv12", 8, 8, 50, 60, 70), 0);
    CHECK_REFUSED("zoompan_cuvf=z=zom", in, "Bad expression zoom");
    CHECK_REFUSED("zoompan_cuvf=s=16386x2", in, "16384");
    /* Frames are made as they are asked for, so there may be any number. */
    const Frames one = {{in}, 1};
    CHECK_EQUAL(all_outputs("zoompan_cuvf=d=1e30:s=8x8,trim=end_frame=5", &one)->count, 5);
}
