/* The warp stage, through rotate_cuvf, perspective_cuvf and lenscorrection_cuvf. */
#include "engine/warp/warp.h"

#include "tests/auto/twin_cases.h"
#include "tests/reference/warp.h"
#include "tests/support/beside_stock.h"
#include "tests/support/example.h"
#include "tests/support/swapped.h"

#define KEYSTONE "W/20:H/12:W*0.9:H/30:-W/40:H*0.95:W*1.04:H*1.02"

#define DEEP "(rgb48|422p10|p010)"

EXAMPLES({"rotate_cuvf", "0.3+n/7", .changes_flat_pictures = true}, {"perspective_cuvf", KEYSTONE},
         {"lenscorrection_cuvf", "k1=-0.2:i=bilinear"})

DRAWN_VALUES({"!rotate.angle", "0.4|-0.05|PI/2|PI|t*3|n/5+4"}, {"rotate.out_w", "rotw(0.4)|ih|iw/2"},
             {"rotate.out_h", "roth(0.4)|iw|ow+9"}, {"rotate.fillcolor", "white|0x20a060|red@0.5|black@0|none"},
             {"perspective.x0", "12|-9|in*2"}, {"perspective.y0", "7.5|-H/9"}, {"perspective.x1", "W-20|W+on"},
             {"perspective.y1", "11|-4"}, {"perspective.x2", "W/7|-13"}, {"perspective.y2", "H-14|H*1.2"},
             {"perspective.x3", "W*0.8|W+17"}, {"perspective.y3", "H-6|H+21"},
             {"!lenscorrection.k1", "-0.227|-0.6|0.1|0.5"}, {"lenscorrection.k2", "-0.022|0.2"})

KNOWN_DIFFERENCES({"`rotate` on 16 bits", LIBAVFILTER_VERSION_MAJOR < 9 ? "rotate.*" DEEP "|" DEEP ".*rotate" : "^$"},
                  {"`rotate=fillcolor=none`", "fillcolor='none'"})

static const char *const kernels[] = {"nearest", "bilinear", "bicubic", "lanczos"};
static const char *const formats[] = {"nv12", "p010", "yuv420p", "yuv444p16", "bgr0", "yuva420p"};

/* Black, or without alpha if `is_clear`. */
static void fill_with_black(WarpModel *model, const AVFrame *frame, bool is_clear)
{
    const int shift = frame_depth(frame) - 8;
    model->beyond = BEYOND_IS_FILL;
    for (int c = 0; c < 3; c++)
        model->fill[c] = frame_is_rgb(frame) ? 0 : (c ? 128 : 16) << shift;
    model->fill[3] = is_clear ? 0 : (256 << shift) - 1;
}

static void set_rotation(double matrix[9], double angle, const AVFrame *in, const AVFrame *out)
{
    const double c = cos(angle);
    const double s = sin(angle);
    const double x = out->width / 2.0;
    const double y = out->height / 2.0;
    const double all[] = {c, s, in->width / 2.0 - c * x - s * y, -s, c, in->height / 2.0 + s * x - c * y, 0, 0, 1};
    memcpy(matrix, all, sizeof(all));
}

static void check_rotation(AVFrame *in, double angle, const char *kernel, const char *options)
{
    const char *description = text("rotate_cuvf=%.17g:interp_algo=%s%s", angle, kernel, options);
    trying("%s on %s, sited %d", description, av_get_pix_fmt_name(in->format), in->chroma_location);
    const AVFrame *out = filtered(description, in);
    double matrix[9];
    WarpModel model = {map_by_matrix, matrix, kernel};
    set_rotation(matrix, angle, in, out);
    fill_with_black(&model, in, strstr(options, "@0"));
    check_warp(out, in, &model);
}

/* Noise shows the least error in a position. The picture has tiles inside it, on its edges and outside. */
TEST(rotations_match_arithmetic)
{
    EACH(format, formats) {
        EACH(kernel, kernels)
            check_rotation(noise_frame(*format, 176, 132, 1), 0.41 + (double)(kernel - kernels), *kernel, "");
    }
    check_rotation(noise_frame("yuva420p", 120, 90, 2), 0.7, "bilinear", ":ow=rotw(0.7):oh=roth(0.7):c=black@0");
    for (int siting = 0; siting < AVCHROMA_LOC_BOTTOMLEFT; siting++) {
        AVFrame *in = noise_frame("nv12", 100, 80, 3);
        in->chroma_location = siting;
        check_rotation(in, 2.2, "bilinear", ":ow=140:oh=60");
    }
}

TEST(positions_are_exact_far_from_the_origin)
{
    static const char *const deep[] = {"nv12", "p010", "p016"};
    EACH(format, deep)
        check_rotation(noise_frame(*format, 16384, 40, 1), 1e-4, "bilinear", "");
}

TEST(no_turn_and_right_angles_move_samples_exactly)
{
    EACH(kernel, kernels) {
        const char *option = text("interp_algo=%s", *kernel);
        trying("%s", option);
        AVFrame *odd = noise_frame("yuv420p", 99, 67, 1);
        CHECK_FRAMES(
            filtered(text("rotate_cuvf=%s,perspective_cuvf=%s,lenscorrection_cuvf=%s", option, option, option), odd),
            odd, 0);
        AVFrame *in = noise_frame("yuv444p", 99, 67, 2);
        CHECK_FRAMES(filtered(text("rotate_cuvf=PI/2:ih:iw:%s", option), in), filtered("transpose=clock", in), 0);
        CHECK_FRAMES(filtered(text("rotate_cuvf=PI:%s", option), in), filtered("hflip,vflip", in), 0);
    }
}

/* The points come from a known matrix, so that the test solves nothing. */
static void check_perspective(AVFrame *in, const double matrix[9], const char *kernel, const char *options)
{
    const char *description = "perspective_cuvf=";
    for (int corner = 0; corner < 4; corner++) {
        double point[2];
        map_by_matrix(matrix, (const double[]){(corner & 1) * in->width, (corner >> 1) * in->height}, point);
        description = text("%s%.17g:%.17g:", description, point[0], point[1]);
    }
    trying("%s%s on %s", description, options, av_get_pix_fmt_name(in->format));
    const WarpModel model = {map_by_matrix, matrix, kernel,
                             strstr(options, "antialias=0") ? NEVER_WIDENED : WIDENED_FROM_4_TO_3};
    check_warp(filtered(text("%s%s", description, options), in), in, &model);
}

TEST(perspectives_match_arithmetic)
{
    static const double mild[] = {0.93, 0.05, 2.3, -0.03, 0.9, 7.7, 2e-4, -3e-4, 1};
    static const double shrinking[] = {1.1, -0.4, 3.3, 0.1, 1.2, -9.1, -1e-3, -3.5e-3, 1};
    EACH(format, formats) {
        AVFrame *in = noise_frame(*format, 176, 132, 1);
        check_perspective(in, mild, "bilinear", "linear");
        check_perspective(in, mild, "sharp", "cubic");
        check_perspective(in, shrinking, "bilinear", "antialias=0");
        check_perspective(in, shrinking, "bilinear", "linear");
    }
    EACH(kernel, kernels)
        check_perspective(noise_frame("p010", 131, 97, 2), shrinking, *kernel, text("interp_algo=%s", *kernel));
}

TEST(the_other_sense_is_the_inverse)
{
    /* The corners of 100x80 go to the points by x' = 2x / (1 + x / 100), y' = y / (1 + x / 100). */
    static const double inverse[] = {0.5, 0, 0, 0, 1, 0, -0.005, 0, 1};
    AVFrame *in = noise_frame("nv12", 100, 80, 1);
    check_warp(filtered("perspective_cuvf=0:0:100:0:0:80:100:40:sense=destination", in), in,
               &(WarpModel){map_by_matrix, inverse, "bilinear", WIDENED_FROM_4_TO_3});
}

TEST(shrinking_turns_fine_stripes_grey)
{
    AVFrame *in = flat_frame("yuv444p", 200, 40, 0, 128, 128);
    EACH_SAMPLE(in, 0, x, y)
        set_sample(in, 0, x, y, x % 2 ? 200 : 40);
    const char *shrink = "perspective_cuvf=0:0:W*3:0:0:H:W*3:H";
    const AVFrame *smooth = filtered(shrink, in);
    const AVFrame *aliased = filtered(text("%s:antialias=0", shrink), in);
    for (int x = 2; x < 60; x++) {
        /* A triangle 3 wide has 5/9 of its weight on every other sample. */
        CHECK_NEAR(sample(smooth, 0, x, 9), 120, 160 / 18.0 + 1);
        CHECK_EQUAL(abs(sample(aliased, 0, x, 9) - 120), 80);
    }
}

typedef struct Distortion {
    double width, height, cx, cy, k1, k2;
} Distortion;

static bool distort(const void *context, const double out[2], double in[2])
{
    const Distortion *lens = context;
    const double x = out[0] - lens->cx * lens->width;
    const double y = out[1] - lens->cy * lens->height;
    const double radius = hypot(x, y) / (hypot(lens->width, lens->height) / 2);
    const double gain = 1 + lens->k1 * pow(radius, 2) + lens->k2 * pow(radius, 4);
    in[0] = lens->cx * lens->width + x * gain;
    in[1] = lens->cy * lens->height + y * gain;
    return true;
}

static void check_lens(const AVFrame *out, const AVFrame *in, Distortion lens, const char *kernel)
{
    WarpModel model = {distort, &lens, kernel, WIDENED_FROM_4_TO_3};
    fill_with_black(&model, in, true);
    check_warp(out, in, &model);
}

TEST(lenses_match_arithmetic)
{
    static const Distortion lenses[] = {{176, 132, 0.5, 0.5, -0.227, 0}, {176, 132, 0.41, 0.63, 0.5, 0.3}};
    EACH(format, formats) {
        EACH(lens, lenses) {
            for (int i = 0; i < 2; i++) {
                const char *kernel = kernels[i ? 1 : (format - formats) % 4];
                const char *description = text("lenscorrection_cuvf=%g:%g:%g:%g:interp_algo=%s", lens->cx, lens->cy,
                                               lens->k1, lens->k2, kernel);
                trying("%s on %s", description, *format);
                AVFrame *in = noise_frame(*format, 176, 132, 1);
                check_lens(filtered(description, in), in, *lens, kernel);
            }
        }
    }
    /* Only on a large picture do patches fit a fourth power. */
    trying("a large picture");
    AVFrame *large = noise_frame("nv12", 960, 540, 2);
    check_lens(filtered("lenscorrection_cuvf=k1=0.2:k2=0.1:i=bilinear", large), large,
               (Distortion){960, 540, 0.5, 0.5, 0.2, 0.1}, "bilinear");
}

TEST(commands_and_time_change_the_mapping)
{
    AVFrame *in = noise_frame("nv12", 96, 64, 1);
    Graph *lens = opened_graph("lenscorrection_cuvf=k1=0.1", &in);
    check_lens(next_output(lens, in), in, (Distortion){96, 64, 0.5, 0.5, 0.1}, "nearest");
    CHECK_OK(graph_command(lens, "lenscorrection_cuvf", "k2", "-0.4"));
    CHECK_OK(graph_command(lens, "lenscorrection_cuvf", "i", "bilinear"));
    check_lens(next_output(lens, in), in, (Distortion){96, 64, 0.5, 0.5, 0.1, -0.4}, "bilinear");

    Graph *rotate = opened_graph("rotate_cuvf=1", &in);
    CHECK_OK(graph_command(rotate, "rotate_cuvf", "a", "2"));
    CHECK(graph_command(rotate, "rotate_cuvf", "a", "2+") < 0);
    CHECK_FRAMES(next_output(rotate, in), filtered("rotate_cuvf=2", in), 0);

    const Frames *turned = all_to_host(filtered_frames("rotate_cuvf=n+25*t:enable='lt(n,2)'", &in, 0, 3));
    CHECK_FRAMES(turned->at[1], filtered("rotate_cuvf=2", in), 0);
    CHECK_FRAMES(turned->at[2], in, 0);
    CHECK_FRAMES(filtered("rotate_cuvf=1:100:64:enable=0", in), filtered("pad=100:64:2:0", in), 0);
    const Frames *moved = all_to_host(filtered_frames("perspective_cuvf=x0=4*in:y0=on:eval=frame", &in, 0, 3));
    CHECK_FRAMES(moved->at[2], filtered("perspective_cuvf=x0=12:y0=3", in), 0);
}

TEST(a_change_of_size_is_followed)
{
    static const char *const graphs[] = {"rotate_cuvf=1:iw/2", "perspective_cuvf=W/9:H/7", "lenscorrection_cuvf=k1=0.3",
                                         "v360_cuvf", "zoompan_cuvf=z=2:d=1:s=64x48"};
    AVFrame *first = noise_frame("nv12", 96, 64, 1);
    AVFrame *second = noise_frame("nv12", 72, 90, 2);
    EACH(description, graphs) {
        trying("%s", *description);
        Graph *graph = opened_graph(*description, (AVFrame *[]){to_gpu(first)});
        next_output(graph, to_gpu(first));
        CHECK_FRAMES(next_output(graph, to_gpu(second)), filtered(*description, second), 0);
    }
}

TEST(bad_mappings_give_a_picture_or_one_line)
{
    AVFrame *in = noise_frame("nv12", 96, 64, 1);
    CHECK_FRAMES(filtered("rotate_cuvf=0/0", in), in, 0);
    CHECK_FRAMES(filtered("rotate_cuvf=1/0", in), in, 0);
    CHECK_REFUSED("rotate_cuvf=1:ow=t", in, "give ow and oh from 1 to 16384");
    CHECK_REFUSED("rotate_cuvf=1:oh=1e9", in, "give ow and oh from 1 to 16384");
    CHECK_REFUSED("rotate_cuvf=rotx(1)", in, "Bad expression angle");
    CHECK_REFUSED("rotate_cuvf=c=nocolour", in, "nocolour");

    /* Whatever these read is inside the picture, so a flat one stays flat. */
    static const char *const points[] = {"0:0:0:0:0:0:0:0", "0:0:W/2:H/2:W:H:9:1", "0/0", "1/0", "1e300:-1e300"};
    static const char *const folded[] = {"0:0:W:0:W:H:0:H", "0:0:W:0:0:H:W/4:H/4", "0:0:W:0:0:H:W/2+1e-9:H/2",
                                         "-1e9:0:1e9"};
    AVFrame *flat = flat_frame("nv12", 96, 64, 90, 100, 110);
    for (int sense = 0; sense < 2; sense++) {
        EACH(singular, points) {
            trying("%s, sense %d", *singular, sense);
            CHECK_REFUSED(text("perspective_cuvf=%s:sense=%d", *singular, sense), in, "no convex quadrilateral");
            CHECK_FRAMES(filtered(text("perspective_cuvf=%s:sense=%d:eval=frame", *singular, sense), flat), flat, 0);
        }
        EACH(fold, folded) {
            trying("%s, sense %d", *fold, sense);
            CHECK_FRAMES(filtered(text("perspective_cuvf=%s:sense=%d:eval=frame", *fold, sense), flat), flat, 0);
        }
        CHECK_REFUSED(text("perspective_cuvf=%s:sense=%d", folded[0], sense), in, "in that order");
    }
}

static void close_stream(void *stream)
{
    gpu_stream_close(stream);
}

/* No filter here uses either. */
TEST(a_matrix_on_the_gpu_and_mirrored_edges_match_arithmetic)
{
    const Matrix matrix = {{{0.98, -0.17, 3.3}, {0.17, 0.98, -21.9}, {1e-4, 0, 1}}};
    GpuStream *stream = scratch(sizeof(*stream));
    CHECK_OK(gpu_stream_open(stream, test_device(), 0, NULL));
    at_test_end(close_stream, stream);
    for (WarpShape shape = SHAPE_NEAREST; shape <= SHAPE_LANCZOS; shape++) {
        const AVFrame *in = noise_frame(shape % 2 ? "nv12" : "p016", 176, 132, 1);
        AVFrame *out = to_gpu(in);
        const Image images[] = {image_of_frame(to_gpu(in)), image_of_frame(out)};
        WarpStage stage = {0};
        GpuBuffer stored = {0};
        CHECK_OK(gpu_begin(stream));
        int status = gpu_buffer_write(stream, &stored, &matrix, sizeof(matrix));
        const Warp warp = {.matrix_on_gpu = stored.address, .shape = shape, .edges = EDGES_MIRRORED};
        status = gpu_end(stream, status < 0 ? status : warp_run(&stage, stream, &warp, &images[0], &images[1]));
        warp_stage_free(&stage, stream);
        gpu_buffer_free(stream, &stored);
        CHECK_OK(status);
        trying("%s", kernels[shape]);
        check_warp(to_host(out), in, &(WarpModel){map_by_matrix, &matrix, kernels[shape], .beyond = BEYOND_MIRRORS});
    }
}

TEST(twins_are_close_to_stock_on_footage)
{
    static const char *const graphs[] = {
        "rotate=0.4",
        "rotate=-2:bilinear=0:c=red",
        "format=bgra,rotate=0.4:c=black@0:ow=rotw(0.4):oh=roth(0.4)",
        "perspective=" KEYSTONE,
        "perspective=" KEYSTONE ":cubic:destination",
        "lenscorrection=k1=-0.15:i=bilinear",
        "format=yuv422p10,lenscorrection=0.4:0.6:0.3:0.1:fc=orange",
    };
    AVFrame *in = small_footage("yuv420p");
    EACH(graph, graphs) {
        trying("%s", *graph);
        CHECK_AT_MOST(45, difference(filtered_by_twins(*graph, &in), filtered(*graph, in)).psnr);
    }
}

/* Edges are left out, and so are the two settings with which stock shifts the picture by half a pixel. */
TEST(named_filters_are_close_to_stock_on_footage)
{
    static const char *const filters[][2] = {
        {"rotate", "0.4"},
        {"perspective", KEYSTONE},
        {"perspective", KEYSTONE ":cubic"},
        {"lenscorrection", "k1=-0.15"},
        {"v360", "e:flat:yaw=20"},
        {"v360", "c3x2:e:cubic"},
        {"zoompan", "z=2:x=40:y=20:d=1:s=320x180"},
    };
    AVFrame *in = filtered("scale=480:272", clip_frame(footage(0), "yuv420p", 0));
    EACH(filter, filters) {
        trying("%s=%s", (*filter)[0], (*filter)[1]);
        AVFrame *ours = filtered(text("%s_cuvf=%s:antialias=0", (*filter)[0], (*filter)[1]), in);
        AVFrame *stock = filtered(text("%s=%s", (*filter)[0], (*filter)[1]), in);
        CHECK_AT_MOST(40, difference(filtered("crop=iw/2:ih/2", ours), filtered("crop=iw/2:ih/2", stock)).psnr);
    }
}
