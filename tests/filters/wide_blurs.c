/* The blurs that go through running sums or a reduced picture. Long, thin pictures have several tiles for little work.
 */
#include "tests/reference/detail.h"
#include "tests/support/graph.h"

typedef struct Picture {
    const char *format;
    int width, height;
} Picture;

static AVFrame *ours(const char *graph, AVFrame *in)
{
    trying("%s on %dx%d %s", graph, in->width, in->height, av_get_pix_fmt_name(in->format));
    return filtered(graph, is_native(av_get_pix_fmt_name(in->format)) ? to_gpu(in) : in);
}

/* Black and white patches of many sizes, under some noise. A wide blur makes plain noise flat, which proves little. */
static AVFrame *patches(const Picture *picture)
{
    AVFrame *frame = noise_frame(picture->format, picture->width, picture->height, 1);
    const int highest = (1 << frame_depth(frame)) - 1;
    for (int i = 0; i < component_count(frame); i++) {
        EACH_SAMPLE(frame, i, x, y) {
            const int grain = sample(frame, i, x, y) / 8;
            const bool is_white = (int)(sqrt(x + 3 * i) / 2 + sqrt(y) / 3) % 2 || x == 0 || y == 0;
            set_sample(frame, i, x, y, is_white ? highest - grain : grain);
        }
    }
    return frame;
}

/* Being within a level must not hide a bias. */
static void check_close(const AVFrame *actual, const AVFrame *expected)
{
    CHECK_FRAMES(actual, expected, 1);
    CHECK_NEAR(component_mean(actual, 0), component_mean(expected, 0), 0.2);
}

static void check_gblur(AVFrame *in, double across, double down, int planes)
{
    check_close(ours(text("gblur_cuvf=%g:sigmaV=%g:planes=%d", across, down, planes), in),
                reference_gblur(in, across, down, planes));
}

static void check_boxblur(AVFrame *in, BlurBox luma, BlurBox chroma)
{
    check_close(ours(text("boxblur_cuvf=%d:%d:%d:%d", luma.radius, luma.power, chroma.radius, chroma.power), in),
                reference_boxblur(in, (BlurBox[]){luma, chroma, luma}));
}

static const Picture thin_pictures[] = {{"nv12", 1301, 33}, {"p010", 35, 1099}, {"p016", 1043, 32}};
static const Picture small_pictures[] = {{"yuv420p", 75, 67}, {"nv12", 70, 41},   {"rgba", 37, 19},
                                         {"p016", 33, 35},    {"rgba64", 18, 21}, {"yuva420p", 41, 33}};

TEST(gaussians_match_the_reference_over_many_tiles)
{
    static const double sigmas[] = {5, 12, 40};
    EACH(picture, thin_pictures) {
        AVFrame *in = patches(picture);
        EACH(sigma, sigmas)
            check_gblur(in, picture->width > picture->height ? *sigma : 1,
                        picture->width > picture->height ? 1 : *sigma, 3);
    }
    check_gblur(patches(&(Picture){"yuv444p", 16, 2900}), 0, 200, 1);
    check_gblur(patches(&(Picture){"yuv444p16", 2100, 16}), 1024, 0, 1);
}

TEST(boxes_match_the_reference_over_many_tiles)
{
    EACH(picture, thin_pictures) {
        AVFrame *in = patches(picture);
        check_boxblur(in, (BlurBox){20, 2}, (BlurBox){17, 1});
        check_boxblur(in, (BlurBox){14, 3}, (BlurBox){150, 2});
        check_boxblur(in, (BlurBox){6, 4}, (BlurBox){90, 3});
    }
    check_boxblur(patches(&(Picture){"yuv444p16", 16, 1700}), (BlurBox){400, 1}, (BlurBox){0, 0});
}

TEST(every_layout_is_turned_and_turned_back)
{
    EACH(picture, small_pictures) {
        AVFrame *in = patches(picture);
        check_gblur(in, 9, 20, 15);
        check_gblur(in, 30, 0, 5);
        check_boxblur(in, (BlurBox){9, 2}, (BlurBox){100, 1});
        check_boxblur(in, (BlurBox){10, 6}, (BlurBox){1, 1});
    }
}

/* What a reduced picture gets most wrong is the stripes that it takes for others: those of nearly a cell's length. */
TEST(fine_stripes_leave_no_coarse_ones)
{
    static const char *const formats[] = {"yuv444p", "p010", "yuv444p16"};
    static const double sigmas[] = {3.8, 5, 7, 9.5, 14, 25};
    EACH(format, formats) {
        AVFrame *in = flat_frame(*format, 32, 400, 0, 0, 0);
        EACH_SAMPLE(in, 0, x, y)
            set_sample(in, 0, x, y, (int)(y / exp2(x / 10.0)) % 2 ? (1 << frame_depth(in)) - 1 : 0);
        EACH(sigma, sigmas)
            check_gblur(in, 0, *sigma, 1);
    }
}

TEST(flat_pictures_stay_flat)
{
    static const char *const graphs[] = {"gblur_cuvf=6",        "gblur_cuvf=50",       "gblur_cuvf=1024",
                                         "boxblur_cuvf=20",     "boxblur_cuvf=4096:2", "boxblur_cuvf=8192:1",
                                         "boxblur_cuvf=2730:3", "boxblur_cuvf=900:4"};
    AVFrame *frames[] = {flat_frame("nv12", 34, 300, 255, 0, 254), flat_frame("p016", 300, 34, 65535, 1, 43691)};
    EACH(graph, graphs) {
        EACH(frame, frames)
            CHECK_FRAMES(ours(*graph, *frame), *frame, 0);
    }
}

TEST(all_planes_share_two_launches)
{
    static const char *const graphs[] = {"gblur_cuvf=20", "boxblur_cuvf=20"};
    AVFrame *in = to_gpu(scene_frame("yuv420p", 64, 48, 1));
    EACH(graph, graphs) {
        const long before = emulator_count("cuLaunchKernel");
        filtered(*graph, in);
        CHECK_EQUAL(emulator_count("cuLaunchKernel") - before, 2);
    }
}
