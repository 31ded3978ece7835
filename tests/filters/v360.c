#include <libavutil/stereo3d.h>

#include "tests/auto/twin_cases.h"
#include "tests/reference/globe.h"
#include "tests/reference/warp.h"
#include "tests/support/beside_stock.h"
#include "tests/support/example.h"

#define PROJECTIONS "e|c3x2|c6x1|eac|flat|dfisheye|sg|fisheye|cylindrical"
#define TURN "yaw=25:pitch=-35:roll=10"

EXAMPLES({"v360_cuvf", "e:c3x2:w=48:h=32:" TURN})

DRAWN_VALUES({"!v360.input", PROJECTIONS}, {"!v360.output", PROJECTIONS}, {"v360.w", ""}, {"v360.h", ""},
             {"v360.in_forder", "fbrlud|udfblr"}, {"v360.out_forder", "frblud|ffrrbb"}, {"v360.in_frot", "012301"},
             {"v360.out_frot", "330211"}, {"v360.in_pad", "0.05"}, {"v360.out_pad", "0.08"}, {"v360.fin_pad", "2"},
             {"v360.fout_pad", "3"}, {"!v360.yaw", "17|-130|171"}, {"v360.pitch", "-25|80"}, {"v360.roll", "10|-95"},
             {"v360.rorder", "rpy|PYR"}, {"v360.h_fov", "70|120"}, {"v360.v_fov", "60|100"}, {"v360.d_fov", "110"},
             {"v360.ih_fov", "100|170"}, {"v360.iv_fov", "80|150"}, {"v360.id_fov", "160"}, {"v360.h_offset", "0.2"},
             {"v360.v_offset", "-0.3"}, {"v360.reset_rot", "0|1"}, {"v360.in_stereo", "2d|sbs|tb"})

KNOWN_DIFFERENCES({"`v360` on 16 bits", "v360.*rgb48|rgb48.*v360"}, {"`v360` with `in_frot`", "input='c[36].*in_frot"})

static const double turn[] = {25, -35, 10};
static const GlobeMap maps[] = {
    {"equirect", 192, 96, 360, 180},
    {"flat", 128, 96, 100, 80},
    {"fisheye", 112, 112, 200, 190},
    {"dfisheye", 192, 96, 195, 195},
    {"c3x2", 192, 128},
    {"c6x1", 384, 64},
    {"eac", 196, 136},
    {"sg", 112, 96, 220, 200},
    {"cylindrical", 160, 80, 250, 100},
};

typedef struct Conversion {
    const GlobeMap *in, *out;
    double margin;
} Conversion;

static bool convert(const void *context, const double out[2], double in[2])
{
    const Conversion *conversion = context;
    double direction[3];
    globe_direction(conversion->out, out, direction);
    globe_turn(turn, direction);
    return globe_point(conversion->in, direction, conversion->margin, in);
}

static const char *arguments_of(const GlobeMap *in, const GlobeMap *out)
{
    return text("%s:%s:ih_fov=%g:iv_fov=%g:h_fov=%g:v_fov=%g:w=%d:h=%d:" TURN, in->name, out->name, in->h_fov,
                in->v_fov, out->h_fov, out->v_fov, out->width, out->height);
}

static bool is_whole_sphere(const GlobeMap *map)
{
    return map->h_fov == 0 || map->h_fov == 360 || !strcmp(map->name, "dfisheye");
}

static void check_conversion(const GlobeMap *in, const GlobeMap *out, const char *format, const char *kernel,
                             bool widens)
{
    const char *description = text("v360_cuvf=%s:interp=%s:antialias=%d", arguments_of(in, out),
                                   strcmp(kernel, "bilinear") != 0 ? kernel : "linear", widens);
    trying("%s on %s", description, format);
    AVFrame *frame = noise_frame(format, in->width, in->height, 1);
    const int shift = frame_depth(frame) - 8;
    const WarpModel model = {convert,
                             &(Conversion){in, out, 2},
                             kernel,
                             widens ? WIDENED_FROM_4_TO_3 : NEVER_WIDENED,
                             in->h_fov == 360      ? BEYOND_IS_THE_GLOBE
                             : is_whole_sphere(in) ? BEYOND_REPEATS
                                                   : BEYOND_IS_FILL,
                             {16 << shift, 128 << shift, 128 << shift}};
    check_warp(filtered(description, frame), frame, &model);
}

TEST(every_projection_matches_arithmetic)
{
    EACH(map, maps) {
        check_conversion(maps, map, "nv12", "bilinear", false);
        check_conversion(map, maps, "p010", "bilinear", false);
    }
}

TEST(every_shape_matches_arithmetic)
{
    static const char *const kernels[] = {"nearest",  "bilinear", "cubic",   "lanczos",
                                          "spline16", "gaussian", "mitchell"};
    EACH(kernel, kernels) {
        check_conversion(maps, &(GlobeMap){"sg", 64, 48, 220, 200}, "yuv420p", *kernel, true);
        check_conversion(maps, &(GlobeMap){"fisheye", 64, 64, 300, 300}, "yuv444p16", *kernel, false);
    }
}

/* Most of its tiles are patches, where a small one's are lists. */
TEST(a_large_picture_matches_arithmetic)
{
    const GlobeMap in = {"equirect", 1280, 640, 360, 180};
    check_conversion(&in, &(GlobeMap){"flat", 640, 360, 70, 45}, "nv12", "bilinear", true);
    check_conversion(&in, &(GlobeMap){"flat", 384, 256, 110, 90}, "p010", "bilinear", true);
    check_conversion(&in, &(GlobeMap){"equirect", 960, 480, 360, 180}, "nv12", "bilinear", false);
    check_conversion(&in, &(GlobeMap){"flat", 256, 160, 30, 20}, "p016", "bilinear", true);
}

/* A smooth pattern on the sphere, as a camera that is turned so sees it. */
static AVFrame *painted_globe(const GlobeMap *map, const double degrees[3])
{
    AVFrame *frame = new_frame("yuv444p", map->width, map->height);
    EACH_SAMPLE(frame, 0, x, y) {
        double direction[3];
        globe_direction(map, (const double[]){x + 0.5, y + 0.5}, direction);
        globe_turn(degrees, direction);
        const double length = hypot(hypot(direction[0], direction[1]), direction[2]);
        for (int c = 0; c < 3; c++)
            set_sample(frame, c, x, y, (int)lrint(128 + 100 * direction[c] / length));
    }
    return frame;
}

/* The reference leaves seams out. A tap from the wrong face would be tens of levels off. */
TEST(seams_cannot_be_seen)
{
    static const char *const options[] = {"near", "linear", "lanczos", "lagrange9"};
    const GlobeMap out = {"equirect", 128, 64, 360, 180};
    EACH(in, maps) {
        EACH(interp, options) {
            if (!is_whole_sphere(in))
                break;
            const char *description = text("v360_cuvf=%s:interp=%s", arguments_of(in, &out), *interp);
            trying("%s", description);
            CHECK_FRAMES(filtered(description, painted_globe(in, (const double[3]){0})), painted_globe(&out, turn),
                         interp == options ? 3 : 2);
        }
    }
}

TEST(faces_pads_flips_and_transposes_are_undone_by_their_inputs)
{
    static const char *const pairs[][2] = {
        {"c3x2:out_forder=fbrlud:out_frot=123012", "c3x2:e:in_forder=fbrlud:in_frot=123012"},
        {"c6x1:out_pad=0.1", "c6x1:e:in_pad=0.1"},
        {"c3x2:fout_pad=5", "c3x2:e:fin_pad=5"},
        {"c3x2:out_trans=1,vflip_cuvf", "c3x2:e:in_trans=1:iv_flip=1"},
        {"eac,hflip_cuvf", "eac:e:ih_flip=1"},
        {"e:h_flip=1:d_flip=1", "e:e:yaw=180"},
        {"e:v_flip=1:h_flip=1", "e:e:roll=180"},
        {"e:" TURN, "e:e:yaw=-25:pitch=35:roll=-10:rorder=rpy"},
    };
    AVFrame *globe = painted_globe(maps, (const double[3]){0});
    EACH(pair, pairs) {
        const char *description = text("v360_cuvf=e:%s,v360_cuvf=%s:w=192:h=96", (*pair)[0], (*pair)[1]);
        trying("%s", description);
        CHECK_FRAMES(filtered(description, globe), globe, 2);
    }
}

TEST(sizes_are_the_twins)
{
    static const char *const others[] = {"e:flat:w=81:h_fov=100:v_fov=60", "e:flat:h=50:h_fov=100:v_fov=60",
                                         "e:c3x2:in_trans=1", "e:eac:in_stereo=tb:out_stereo=sbs"};
    AVFrame *in = scene_frame("yuv420p", 72, 48, 1);
    for (size_t i = 0; i < 2 * FF_ARRAY_ELEMS(maps) + FF_ARRAY_ELEMS(others); i++) {
        const char *arguments = i >= 2 * FF_ARRAY_ELEMS(maps) ? others[i - 2 * FF_ARRAY_ELEMS(maps)]
                                                              : text(i % 2 ? "e:%s" : "%s:e", maps[i / 2].name);
        trying("%s", arguments);
        const AVFrame *ours = filtered(text("v360_cuvf=%s", arguments), in);
        const AVFrame *stock = filtered(text("v360=%s", arguments), in);
        CHECK(ours->width == stock->width && ours->height == stock->height);
    }
}

TEST(a_diagonal_field_of_view_is_shared_by_the_sides)
{
    static const char *const pairs[][2] = {{"flat:d_fov=90", "flat:h_fov=77.31962:v_fov=61.92751"},
                                           {"fisheye:d_fov=200", "fisheye:h_fov=160:v_fov=120"},
                                           {"sg:d_fov=180", "sg:h_fov=154.63923:v_fov=123.85503"},
                                           {"e:d_fov=200", "e:h_fov=200:v_fov=100"}};
    AVFrame *in = noise_frame("nv12", 64, 32, 1);
    EACH(pair, pairs) {
        trying("%s", (*pair)[0]);
        CHECK_FRAMES(filtered(text("v360_cuvf=e:%s:w=40:h=30", (*pair)[0]), in),
                     filtered(text("v360_cuvf=e:%s:w=40:h=30", (*pair)[1]), in), 1);
    }
}

TEST(each_eye_is_a_picture_of_its_own)
{
    AVFrame *eyes[] = {noise_frame("yuv444p", 63, 32, 1), noise_frame("yuv444p", 63, 32, 2)};
    const char *convert_eye = "v360_cuvf=e:sg:w=41:h=40:" TURN;
    AVFrame *converted[] = {filtered(convert_eye, eyes[0]), filtered(convert_eye, eyes[1])};
    AVFrame *in = filtered_from("hstack", eyes);
    CHECK(av_stereo3d_create_side_data(in));
    const AVFrame *out = filtered(text("%s:in_stereo=sbs:out_stereo=tb", convert_eye), in);
    CHECK_FRAMES(out, filtered_from("vstack", converted), 0);
    CHECK(!av_frame_get_side_data(out, AV_FRAME_DATA_STEREO3D));
    CHECK_FRAMES(filtered(text("%s:in_stereo=sbs", convert_eye), in), converted[0], 0);
    CHECK_FRAMES(filtered(text("%s:out_stereo=sbs", convert_eye), eyes[1]),
                 filtered_from("hstack", (AVFrame *[]){converted[1], converted[1]}), 0);
}

TEST(the_mask_shows_where_the_input_has_a_picture)
{
    AVFrame *in = flat_frame("yuv420p", 64, 64, 200, 128, 128);
    const AVFrame *out = filtered("v360_cuvf=flat:e:ih_fov=90:iv_fov=90:w=64:h=32:alpha_mask=1", in);
    for (int x = 0; x < 64; x++) {
        const bool is_seen = x >= 24 && x < 40;
        CHECK_EQUAL(sample(out, 3, x, 16), is_seen ? 255 : 0);
        CHECK_EQUAL(sample(out, 0, x, 16), is_seen ? 200 : 16);
    }
    CHECK_REFUSED("v360_cuvf=alpha_mask=1", to_gpu(in), "alpha_mask needs an input with alpha");
}

TEST(spherical_side_data_stays_only_while_it_is_true)
{
    AVFrame *in = scene_frame("nv12", 64, 32, 1);
    CHECK(av_frame_new_side_data(in, AV_FRAME_DATA_SPHERICAL, 64));
    CHECK(av_frame_get_side_data(filtered("v360_cuvf=e:e:yaw=9", in), AV_FRAME_DATA_SPHERICAL));
    CHECK(!av_frame_get_side_data(filtered("v360_cuvf=e:flat", in), AV_FRAME_DATA_SPHERICAL));
}

TEST(commands_add_to_the_rotation_unless_it_is_reset)
{
    AVFrame *in = noise_frame("nv12", 64, 32, 1);
    Graph *graph = opened_graph("v360_cuvf=e:flat:yaw=10", &in);
    CHECK_OK(graph_command(graph, "v360_cuvf", "yaw", "20"));
    CHECK_OK(graph_command(graph, "v360_cuvf", "h_fov", "100"));
    CHECK(graph_command(graph, "v360_cuvf", "v_fov", "200") < 0);
    CHECK_FRAMES(next_output(graph, in), filtered("v360_cuvf=e:flat:yaw=30:h_fov=100", in), 1);
    CHECK_OK(graph_command(graph, "v360_cuvf", "reset_rot", "1"));
    CHECK_OK(graph_command(graph, "v360_cuvf", "yaw", "5"));
    CHECK_OK(graph_command(graph, "v360_cuvf", "pitch", "7"));
    CHECK_FRAMES(next_output(graph, in), filtered("v360_cuvf=e:flat:yaw=5:pitch=7:h_fov=100", in), 0);
}

TEST(bad_input_gives_a_picture_or_one_line)
{
    AVFrame *in = noise_frame("nv12", 64, 32, 1);
    CHECK_FRAMES(filtered("v360_cuvf=e:flat:h_fov=0:v_fov=0", in), filtered("v360_cuvf=e:flat:h_fov=90:v_fov=45", in),
                 0);
    CHECK_REFUSED("v360_cuvf=e:flat:h_fov=180", in, "must be under 180");
    CHECK_REFUSED("v360_cuvf=flat:e:id_fov=250", in, "must be under 180");
    CHECK_REFUSED("v360_cuvf=e:flat:w=50", in, "Give both w and h");
    CHECK_REFUSED("v360_cuvf=w=20000:h=2", in, "16384");
    CHECK_REFUSED("v360_cuvf=e:ball", in, "ball");
    CHECK_REFUSED("v360_cuvf=e:10", in, "projection 10 is not supported");
    CHECK_REFUSED("v360_cuvf=out_forder=rlu", in, "Bad out_forder");
    CHECK_REFUSED("v360_cuvf=c3x2:in_forder=rrudfb", in, "Bad in_forder");
    CHECK_REFUSED("v360_cuvf=out_frot=000004", in, "Bad out_frot");
    CHECK_REFUSED("v360_cuvf=rorder=yp", in, "Bad rorder");
    CHECK_REFUSED("v360_cuvf=in_stereo=sbs", new_frame("nv12", 1, 8), "no room for two eyes");

    /* Whatever these read is inside the picture, and the fill is black too. */
    static const char *const extremes[] = {"",
                                           ":ih_fov=1e-30:iv_fov=1e-30:h_fov=1e-30:fin_pad=100:fout_pad=1:interp=cubic",
                                           ":h_offset=1:v_offset=-1:w=33:h=33:in_trans=1"};
    static const int sizes[][2] = {{1, 1}, {4, 8}, {7, 3}};
    EACH(map, maps) {
        EACH(extreme, extremes) {
            EACH(size, sizes) {
                const char *description = text("v360_cuvf=%s:%s%s", map->name, map->name, *extreme);
                trying("%s on %dx%d", description, (*size)[0], (*size)[1]);
                const AVFrame *out = filtered(description, flat_frame("nv12", (*size)[0], (*size)[1], 16, 128, 128));
                CHECK_FRAMES(out, flat_frame("nv12", out->width, out->height, 16, 128, 128), 0);
            }
        }
    }
}

TEST(twins_are_close_to_stock_on_footage)
{
    static const char *const interps[] = {"near",    "linear",   "lagrange9", "cubic",
                                          "lanczos", "spline16", "gauss",     "mitchell"};
    AVFrame *in = small_footage("yuv420p");
    EACH(map, maps) {
        const char *graphs[] = {text("v360=%s:interp=%s", arguments_of(maps, map), interps[(map - maps) % 8]),
                                text("v360=%s", arguments_of(map, maps))};
        EACH(graph, graphs) {
            trying("%s", *graph);
            CHECK_AT_MOST(45, difference(filtered_by_twins(*graph, &in), filtered(*graph, in)).psnr);
        }
    }
}
