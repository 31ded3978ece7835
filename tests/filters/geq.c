#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/swapped.h"

EXAMPLES({"geq_cuvf", "'p(W-X-0.5,Y)+N':'p(X,Y)'"})

/* Stock refuses the cases that mix YUV and RGB, so those are mostly left out. */
DRAWN_VALUES({"!geq.lum_expr", "p(W-X,Y)|lum(X/SW/2+T,Y*0.7)|mod(X*Y+N,200)|if(gt(X,W/2),p(X,Y),alpha(X,Y)/2)"},
             {"geq.cb_expr", "cr(X,Y)|128*SW+Y"}, {"geq.cr_expr", "p(X+1.5,Y)|(psum(X,Y)-psum(X-2,Y))/(2*Y+2)"},
             {"geq.alpha_expr", "p(X,Y)|X"}, {"geq.red_expr", ""}, {"geq.green_expr", ""}, {"geq.blue_expr", ""})

TWIN_FACTS({"geq", .is_exact = true})

static double nearest(const AVFrame *in, int c, double x, double y)
{
    return sample(in, c, (int)av_clipd(x, 0, component_width(in, c) - 1),
                  (int)av_clipd(y, 0, component_height(in, c) - 1));
}

static double bilinear(const AVFrame *in, int c, double x, double y)
{
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        const double column = floor(x) + (i & 1);
        const double row = floor(y) + (i >> 1);
        sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * nearest(in, c, column, row);
    }
    return sum;
}

static const char *for_all_planes(const AVFrame *in, const char *formula)
{
    return frame_is_rgb(in) ? text("r='%s':g='%s':b='%s':a='%s'", formula, formula, formula, formula)
                            : text("'%s':a='%s'", formula, formula);
}

/* Eighths are exact, so there is no rounding to allow for. */
TEST(reads_match_the_reference_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        const size_t mark = resource_mark();
        AVFrame *in = noise_frame(native_format(i), 21, 7, 1);
        for (int interpolates = 0; interpolates < 2; interpolates++) {
            trying("%s, i=%d", native_format(i), interpolates);
            const char *formulas = for_all_planes(in, "p(X*1.375-2,H-Y*1.25*SH/SH)");
            const AVFrame *out = filtered(text("geq_cuvf=%s:i=%d", formulas, interpolates), to_gpu(in));
            for (int c = 0; c < component_count(in); c++) {
                const double share = (double)component_height(in, c) / in->height;
                EACH_SAMPLE(out, c, x, y) {
                    const double row = component_height(in, c) - y * 1.25 * share / share;
                    CHECK_NEAR(sample(out, c, x, y) + 0.5,
                               (interpolates ? bilinear : nearest)(in, c, x * 1.375 - 2, row), 0.5001);
                }
            }
        }
        release_since(mark);
    }
}

static int mirrored(int place, int size)
{
    return place < 0 ? -1 - place : place < size ? place : 2 * size - 1 - place;
}

TEST(sums_give_the_mean_of_a_box_with_mirrored_edges)
{
    static const char *const formats[] = {"nv12", "p010", "rgba"};
    EACH(format, formats) {
        AVFrame *in = noise_frame(*format, 263, 19, 1);
        const char *box = "(psum(X+2,Y+1)-psum(X-3,Y+1)-psum(X+2,Y-4)+psum(X-3,Y-4))/25";
        const AVFrame *out = filtered(text("geq_cuvf=%s", for_all_planes(in, box)), in);
        for (int c = 0; c < component_count(in); c++) {
            EACH_SAMPLE(out, c, x, y) {
                int sum = 0;
                for (int i = 0; i < 25; i++)
                    sum += sample(in, c, mirrored(x + i % 5 - 2, component_width(in, c)),
                                  mirrored(y + i / 5 - 3, component_height(in, c)));
                CHECK_EQUAL(sample(out, c, x, y), floor(sum / 25.0));
            }
        }
    }
    AVFrame *in = noise_frame("yuv420p", 8, 6, 1);
    const AVFrame *out = filtered("geq_cuvf=0:'lumsum(0,0)':'cbsum(0,0)+alphasum(X,Y)'", in);
    CHECK(sample(out, 1, 2, 1) == sample(in, 0, 0, 0) && sample(out, 2, 2, 1) == sample(in, 1, 0, 0));
}

TEST(planes_without_an_expression_have_their_defaults)
{
    AVFrame *in = noise_frame("rgba", 9, 5, 1);
    const AVFrame *out = filtered("geq_cuvf=r='b(X,Y)'", in);
    EACH_SAMPLE(out, 0, x, y) {
        CHECK(sample(out, 0, x, y) == sample(in, 2, x, y) && sample(out, 3, x, y) == 255);
        CHECK(sample(out, 1, x, y) == sample(in, 1, x, y) && sample(out, 2, x, y) == sample(in, 2, x, y));
    }
    CHECK_FRAMES(filtered("geq_cuvf=1:cr=2", new_frame("nv12", 4, 4)), flat_frame("nv12", 4, 4, 1, 2, 2), 0);
    CHECK_FRAMES(filtered("geq_cuvf=256+7:-1:0/0", new_frame("nv12", 4, 4)), flat_frame("nv12", 4, 4, 7, 255, 0), 0);
    CHECK_FRAMES(filtered("geq_cuvf=1030:-1:9.9", new_frame("p010", 4, 4)), flat_frame("p010", 4, 4, 1023, 0, 9), 0);
    CHECK_REFUSED("geq_cuvf=cb=1", in, "Give an expression for lum");
    CHECK_REFUSED("geq_cuvf=1:r=1", in, "not both");
}

/* The codes of full red are those of BT.709 and BT.601. */
TEST(the_other_kind_of_picture_is_converted_there_and_back)
{
    AVFrame *yuv = tag_sdr(flat_frame("nv12", 7, 5, 235, 128, 128), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    CHECK_FRAMES(filtered("geq_cuvf=r='g(X,Y)':g=0:b=0", yuv), flat_frame("nv12", 7, 5, 63, 102, 240), 0);
    yuv = tag_sdr(flat_frame("p010", 7, 5, 940, 512, 512), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    CHECK_FRAMES(filtered("geq_cuvf=g='1023-g(X,Y)':b=0", yuv), flat_frame("p010", 7, 5, 250, 409, 960), 0);
    CHECK_FRAMES(filtered("geq_cuvf='lum(X,Y)-154':90:240", flat_frame("bgr0", 7, 5, 255, 255, 255)),
                 flat_frame("bgr0", 7, 5, 255, 0, 0), 1);
}

TEST(the_twin_gives_stocks_samples_on_footage)
{
    static const char *const cases[][2] = {
        {"yuv420p", "'p(X+4*sin(Y/9+T),Y)*exp(-pow(hypot(X/W-0.5,Y/H-0.5),2.5))':'p(X,Y)+N'"},
        {"yuva444p10", "'1023*pow(p(X,Y)/1023,1/2.2)':cb='cr(X,Y)'"},
        {"gray", "'psum(3*X-W-9,2*Y)/(X*Y+1)+cb(X,Y)'"},
        {"gbrap", "r='b(X,H-Y)':g='255*(1+cos(atan2(Y-H/2,X-W/2)*5))/2':a='r(X,Y)':i=n"}};
    for (int clip = 0; clip < 2 && footage(clip); clip++) {
        const AVFrame *scene = clip_frame(footage(clip), "yuv444p", 0);
        EACH(one, cases) {
            AVFrame *in = filtered(text("scale=97:55,format=%s", (*one)[0]), (AVFrame *)scene);
            const char *graph = text("geq=%s", (*one)[1]);
            trying("%s on %s", graph, footage(clip));
            CHECK_FRAMES(frames_from_twins(graph, &in, 0, 2)->at[1], filtered_frames(graph, &in, 0, 2)->at[1], 0);
        }
    }
}
