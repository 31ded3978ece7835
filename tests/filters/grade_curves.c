/* curves_cuvf and lut1d_cuvf. */
#include <math.h>
#include <string.h>

#include <libavutil/opt.h>

#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/grading.h"
#include "video/lut/spline.h"

EXAMPLES({"curves_cuvf", "vintage"}, {"lut1d_cuvf", "%s/tests/fuzz/seeds/lut/curves.csp"})

DRAWN_VALUES({"curves.master", "0/0 0.5/0.4 1/1|0.1/0 0.9/1"}, {"curves.red", "0/0.1 0.3/0.4 0.7/0.7 1/0.9"},
             {"curves.green", "0/0 1/1|0.5/0.5"}, {"curves.blue", "0/0 0.5/0.58 1/1"},
             {"curves.all", "0/0 0.4/0.5 1/1"}, {"curves.psfile", "%s/tests/fuzz/seeds/curves/warm.acv"},
             {"!lut1d.file", "%s/tests/fuzz/seeds/lut/curves.csp|%s/tests/fuzz/seeds/lut/curves.1dlut"},
             {"lut1d.interp", "linear|cosine|cubic|spline"})

static const char *file_with(const char *name, const char *contents)
{
    return temporary_file(name, contents, strlen(contents));
}

/* The natural spline through 0/0, 0.5/middle and 1/1. */
static double arch(double middle, double x)
{
    const double u = 2 * fmin(x, 1 - x);
    return x + (middle - 0.5) * (3 * u - u * u * u) / 2;
}

static void curved(const void *context, double rgb[3])
{
    (void)context;
    rgb[0] = arch(0.55, rgb[0]);
    rgb[1] = 0.1 + 0.8 * rgb[1];
    rgb[2] = 0.3;
    for (int i = 0; i < 3; i++)
        rgb[i] = arch(0.4, rgb[i]);
}

TEST(curves_match_arithmetic)
{
    check_grade("curves_cuvf=darker:r='0/0 .5/.55 1/1':g='0/0.1,1/0.9':all=0.7/0.3", curved, NULL);
}

static Spline *fitted(const char *points, bool is_monotone)
{
    Spline *spline = scratch(sizeof(*spline));
    CHECK_OK(spline_parse(spline, "test", points, NULL));
    spline_fit(spline, is_monotone);
    return spline;
}

TEST(splines_are_smooth_and_pchip_never_overshoots)
{
    const char *points = "0.1/0.2 0.3/0.25 0.35/0.7 0.6/0.7 0.9/0.8";
    const Spline *natural = fitted(points, false);
    const Spline *monotone = fitted(points, true);
    const double h = 1e-5;
    for (int i = 1; i < 4; i++) {
        const double x = natural->points[i].x;
        double curvature[2];
        for (int side = 0; side < 2; side++) {
            const double step = side ? h : -h;
            curvature[side] =
                (spline_value(natural, x) - 2 * spline_value(natural, x + step) + spline_value(natural, x + 2 * step)) /
                (h * h);
        }
        CHECK_NEAR(curvature[0], curvature[1], 0.1);
        CHECK_NEAR(spline_value(natural, x - 1e-9), natural->points[i].y, 1e-7);
        CHECK_NEAR(spline_value(monotone, x - 1e-9), natural->points[i].y, 1e-7);
    }
    for (int i = 0; i < 200; i++)
        CHECK_AT_MOST(spline_value(monotone, i / 200.0), spline_value(monotone, (i + 1) / 200.0) + 1e-12);
    CHECK(spline_value(monotone, 0) == 0.2 && spline_value(natural, 1) == 0.8);
}

#define ACV "tests/fuzz/seeds/curves/warm.acv"

TEST(photoshop_files_fill_in_what_options_leave)
{
    AVFrame *in = scene_frame("rgb0", 37, 11, 1);
    CHECK_FRAMES(filtered(text("curves_cuvf=vintage:psfile=%s:b=0/1", source_path(ACV)), in),
                 filtered("curves_cuvf=m='0/0 0.4/0.2 1/1':r='0/0.2 0.6/0.8 1/1':g='0/0 1/1':b=0/1", in), 0);
}

TEST(commands_change_one_curve_or_start_afresh)
{
    AVFrame *in = scene_frame("rgb0", 16, 8, 1);
    Graph *graph = opened_graph("curves_cuvf=darker", &in);
    CHECK_FRAMES(after_command(graph, "r", "0/1 1/0", in), filtered("curves_cuvf=darker:r='0/1 1/0'", in), 0);
    CHECK_FRAMES(after_command(graph, "interp", "pchip", in),
                 filtered("curves_cuvf=darker:r='0/1 1/0':interp=pchip", in), 0);
    CHECK_FRAMES(after_command(graph, "preset", "darker", in), filtered("curves_cuvf=darker:interp=pchip", in), 0);
    CHECK_FRAMES(after_command(graph, "preset", "none", in), in, 0);
}

TEST(plots_have_the_curves_and_their_points)
{
    const char *path = file_with("plot.gp", "");
    filtered(text("curves_cuvf=r='0/1 1/0':plot=%s", path), new_frame("nv12", 8, 8));
    const char *script = file_text(path);
    CHECK(strstr(script, "'red', '-' with points") && strstr(script, "\n0.200000 0.800000\n"));
    CHECK(strstr(script, "e\n0.000000 1.000000\n1.000000 0.000000\ne\n"));
}

TEST(bad_curves_name_the_place)
{
    AVFrame *in = new_frame("nv12", 16, 16);
    CHECK_REFUSED("curves_cuvf=g='0/0 0.5/1.2'", in, "green: point 2, '0.5/1.2', is outside");
    CHECK_REFUSED("curves_cuvf=m='0.5/0 0.5/1'", in, "master: point 2, '0.5/1', is not to the right");
    CHECK_REFUSED("curves_cuvf=all='0/0 0,5/0,4'", in, "all: point 2, '0,5/0,4', is not two numbers");
    const char *many = "";
    for (int i = 0; i <= MAX_SPLINE_POINTS; i++)
        many = text("%s %g/0", many, i / 1000.0);
    CHECK_REFUSED(text("curves_cuvf=r='%s'", many), in, "limit of 256 points");
    CHECK_REFUSED(text("curves_cuvf=psfile=%s", temporary_file("a.acv", "\0\4\0\2\0\0\0\2\0\0\0\0\0", 13)), in,
                  "a.acv: point 2 of curve 2 is missing");
    CHECK_REFUSED(text("curves_cuvf=psfile=%s", file_with("a.acv", "0/0 1/1")), in, "does not start as Photoshop's");
    CHECK_REFUSED("curves_cuvf=plot=/dev/null/a", in, "cannot write the plot");
}

#define ENTRIES "0 0.1 1\n0.1 0.3 0.9\n0.5 0.6 0.5\n0.8 0.7 0.4\n1 0.9 0\n"
#define PRE_LUT "2\n0 1\n0 1\n"
#define CSP "CSPLUTV100\n1D\n\nBEGIN METADATA\n3 things\nEND METADATA\n\n" PRE_LUT PRE_LUT PRE_LUT "\n5\n" ENTRIES

static const char *const interpolations[] = {"linear", "cosine", "cubic", "spline"};

static void looked_up(const void *context, double rgb[3])
{
    static const double entries[3][5] = {{0, 0.1, 0.5, 0.8, 1}, {0.1, 0.3, 0.6, 0.7, 0.9}, {1, 0.9, 0.5, 0.4, 0}};
    for (int c = 0; c < 3; c++) {
        const int cell = (int)(rgb[c] * 4);
        const double t = rgb[c] * 4 - cell;
        const double s = 1 - t;
        const double eased = pow(sin(t * M_PI / 2), 2);
        const double weights[][4] = {
            {0, s, t},
            {0, 1 - eased, eased},
            {-t * s * s, 1 - 2 * t * t + t * t * t, 1 - 2 * s * s + s * s * s, -t * t * s},
            {-t * s * s / 2, 1 - 2.5 * t * t + 1.5 * t * t * t, 1 - 2.5 * s * s + 1.5 * s * s * s, -t * t * s / 2}};
        rgb[c] = 0;
        for (int i = 0; i < 4; i++)
            rgb[c] += weights[*(const int *)context][i] * entries[c][av_clip(cell + i - 1, 0, 4)];
    }
}

TEST(tables_match_arithmetic)
{
    const char *path = file_with("a.cube", "LUT_1D_SIZE 5\n" ENTRIES);
    for (int i = 0; i < (int)FF_ARRAY_ELEMS(interpolations); i++)
        check_grade(text("lut1d_cuvf=%s:%s", path, interpolations[i]), looked_up, &i);
    CHECK_FRAMES(filtered(text("lut1d_cuvf=%s:nearest", path), flat_frame("rgb0", 8, 8, 160, 159, 224)),
                 flat_frame("rgb0", 8, 8, 204, 153, 0), 0);
}

static AVFrame *through(const char *name, const char *contents, AVFrame *in)
{
    return filtered(text("lut1d_cuvf=%s", file_with(name, contents)), in);
}

TEST(every_kind_of_file_reads_alike)
{
    AVFrame *in = scene_frame("rgb0", 37, 11, 1);
    const AVFrame *expected = through("a.cube", "LUT_1D_SIZE 5\n" ENTRIES, in);
    CHECK_FRAMES(through("a.1DLUT", "LUT_1D_SIZE 5\n" ENTRIES, in), expected, 0);
    CHECK_FRAMES(through("a.csp", CSP, in), expected, 0);
    CHECK_FRAMES(
        through("a.CSP",
                "\xef\xbb\xbf\r\ncsplutv100\r\n1d\r\nbegin metadata\r\nend of day\r\nEnd Metadata\r\n" PRE_LUT PRE_LUT
                    PRE_LUT "5\r\n\r\n" ENTRIES,
                in),
        expected, 0);
    CHECK_FRAMES(through("b.csp", "CSPLUTV100\n1D\n2\n0.5 1\n0.25 0.75\n" PRE_LUT PRE_LUT "5\n" ENTRIES, in),
                 through("b.cube", "LUT_1D_SIZE 5\nDOMAIN_MIN 0.25 0 0\nDOMAIN_MAX 1.25 1 1\n" ENTRIES, in), 0);
}

TEST(bad_files_name_the_place)
{
    static const char *const cases[][3] = {
        {"a.csp", "1D\n", "a.csp:1: a .csp file must start"},
        {"a.csp", "CSPLUTV100\n3D\n", "a.csp:2: only 1D"},
        {"a.csp", "CSPLUTV100\n1D\n3\n", "a.csp:3: only a pre-LUT of 2"},
        {"a.csp", "CSPLUTV100\n1D\n2\n1 1\n0 1\n", "a.csp:5: the inputs and the outputs"},
        {"a.csp", "CSPLUTV100\n1D\nBEGIN METADATA\n", "before END METADATA"},
        {"a.csp", "CSPLUTV100\n1D\n" PRE_LUT PRE_LUT PRE_LUT "1e9\n", "a.csp:12: the size"},
        {"a.csp", "CSPLUTV100\n1D\n" PRE_LUT PRE_LUT PRE_LUT "6\n" ENTRIES, "after 5 of its 6"},
        {"a.csp", CSP "1 1 1\n", "more than the 5"},
        {"a.cube", "LUT_3D_SIZE 2\n" ENTRIES "0 0 0\n0 0 0\n0 0 0\n", "use lut3d_cuvf"}};
    EACH(c, cases)
        CHECK_REFUSED(text("lut1d_cuvf=%s", file_with((*c)[0], (*c)[1])), new_frame("nv12", 8, 8), (*c)[2]);
}

TEST(the_twins_agree_on_footage)
{
    const bool has_pchip =
        av_opt_find((void *)&avfilter_get_by_name("curves")->priv_class, "interp", NULL, 0, AV_OPT_SEARCH_FAKE_OBJ);
    for (int preset = 1; preset <= 10; preset++) {
        check_twin(text("curves=%d", preset), preset % 2 ? "rgb24" : "gbrp10le", 1);
        if (has_pchip)
            check_twin(text("curves=%d:interp=pchip", preset), "rgb24", 1);
    }
    check_twin(text("curves=psfile=%s", source_path(ACV)), "rgba", 1);
    const char *path = file_with("a.csp", CSP);
    EACH(interpolation, interpolations)
        check_twin(text("lut1d=%s:%s", path, *interpolation), "rgb24", 1);
    check_twin(text("lut1d=%s:nearest", path), "gbrp10le", 1);
    check_twin(text("lut1d=%s", file_with("a.cube", "LUT_1D_SIZE 5\nLUT_1D_INPUT_RANGE -0.5 1\n" ENTRIES)), "rgb24", 1);
}

TEST(a_domain_that_stock_misses_stays_on_the_cpu)
{
    set_variable("CUVF_AUTO_ALWAYS", "1");
    set_variable("CUVF_AUTO", "1");
    filtered(text("lut1d=%s", file_with("a.cube", "DOMAIN_MAX 2 2 2\nLUT_1D_SIZE 5\n" ENTRIES)),
             new_frame("rgb24", 8, 8));
    CHECK(logged("lut1d (its file would be read differently)"));
}
