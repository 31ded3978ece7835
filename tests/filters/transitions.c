/* All of xfade's transitions. xfade.c has the plain ones, and the rest of the filter. */
#include <libavutil/avstring.h>
#include <libavutil/eval.h>

#include "engine/compose/transition.h"
#include "tests/support/swapped.h"

#define STEPS 10
#define TRANSITION_NAME(number, name) name
static const char *const transitions[] = {EACH_TRANSITION(TRANSITION_NAME)};

static const char *graph_for(const char *filter, const char *transition, int steps)
{
    return text("%s=%s:duration=%g", filter, transition, steps / 25.0);
}

static Frames *run_ours(const char *transition, AVFrame *const *inputs, int steps)
{
    trying("%s on %s", transition, av_get_pix_fmt_name(inputs[0]->format));
    return all_to_host(filtered_frames(graph_for("xfade_cuvf", transition, steps), inputs, 0, steps + 1));
}

/* NULL if this FFmpeg lacks it. */
static const AVOption *stock_choice(const char *transition)
{
    const AVClass *class = avfilter_get_by_name("xfade")->priv_class;
    return av_opt_find(&class, transition, "transition", 0, AV_OPT_SEARCH_FAKE_OBJ);
}

/* In its first frame stock may read outside the picture, and a squeeze leaves a line in the last. */
static void check_like_stock(const char *transition, AVFrame *const *inputs, int steps)
{
    const size_t mark = resource_mark();
    const char *graph = graph_for("xfade", transition, steps);
    trying("%s on %s", graph, av_get_pix_fmt_name(inputs[0]->format));
    const Frames *ours = frames_from_twins(graph, inputs, 0, steps + 1);
    const Frames *stock = filtered_frames(graph, inputs, 0, steps + 1);
    for (int n = 0; n <= steps; n++) {
        const bool reads_outside =
            n == 0 && (av_strstart(transition, "slide", NULL) || av_strstart(transition, "reveal", NULL));
        const bool leaves_line = n == steps && av_strstart(transition, "squeeze", NULL);
        CHECK_FRAMES(ours->at[n], reads_outside ? inputs[0] : leaves_line ? inputs[1] : stock->at[n], 1);
    }
    release_since(mark);
}

static void check_all_like_stock(AVFrame *const *inputs, int steps)
{
    EACH(transition, transitions) {
        const AVOption *choice = stock_choice(*transition);
        const bool is_garbled = !strcmp(*transition, "fadegrays") && frame_is_rgb(inputs[0]) &&
                                avfilter_version() < AV_VERSION_INT(10, 4, 0);
        if (choice && !is_garbled && strcmp(*transition, "dissolve") != 0) {
            CHECK_EQUAL(choice->default_val.i64, transition - transitions);
            check_like_stock(*transition, inputs, steps);
        }
    }
}

TEST(every_twin_is_within_a_level_of_stock)
{
    check_all_like_stock((AVFrame *[]){noise_frame("yuv444p", 40, 20, 1), noise_frame("yuv444p", 40, 20, 2)}, STEPS);
    check_all_like_stock((AVFrame *[]){noise_frame("gbrap10", 22, 14, 1), noise_frame("gbrap10", 22, 14, 2)}, 7);
    AVFrame *scene = clip_frame(footage(0), "yuv444p", 0);
    check_all_like_stock(
        (AVFrame *[]){filtered("scale=530:6,format=gray", scene), filtered("scale=530:6,hflip,format=gray", scene)}, 3);
}

#define EASED(x) "st(0,clip(" x ",0,1));ld(0)*ld(0)*(3-2*ld(0))"
#define RADIUS "hypot(X-floor(W/2),Y-floor(H/2))/hypot(floor(W/2),floor(H/2))"

/* The share of the second picture, where D goes from 0 to 1 and U is the two samples' difference as a share. */
static const char *const shares[][2] = {
    {"smoothleft", EASED("X/W+2*D-1")},         {"smoothdown", EASED("(H-1-Y)/H+2*D-1")},
    {"vertopen", EASED("2*D-abs(2*X/W-1)")},    {"horzclose", EASED("2*D-1+abs(2*Y/H-1)")},
    {"diagtr", EASED("(W-1-X)*Y/(W*H)+2*D-1")}, {"circleopen", EASED("3*D-0.5-" RADIUS)},
    {"circleclose", EASED("3*D-1.5+" RADIUS)},  {"radial", EASED("atan2(X-floor(W/2),Y-floor(H/2))+(D-0.5)*2.5*PI")},
    {"fadefast", "1-(1-D)^(1+log(1+U))"},       {"fadeslow", "1-(1-D)^(1+log(2-U))"},
};

static void free_expression(void *expression)
{
    av_expr_free(expression);
}

TEST(soft_transitions_match_the_reference_at_16_bits)
{
    static const char *const names[] = {"X", "Y", "W", "H", "D", "U", NULL};
    AVFrame *in[] = {noise_frame("yuv444p16", 27, 13, 1), noise_frame("yuv444p16", 27, 13, 2)};
    EACH(one, shares) {
        const Frames *out = run_ours((*one)[0], in, 7);
        AVExpr *share;
        CHECK_OK(av_expr_parse(&share, (*one)[1], names, NULL, NULL, NULL, NULL, 0, NULL));
        at_test_end(free_expression, share);
        for (int n = 0; n <= 7; n++) {
            EACH_SAMPLE(in[0], 1, x, y) {
                const double from = sample(in[0], 1, x, y);
                const double change = sample(in[1], 1, x, y) - from;
                const double values[] = {x, y, 27, 13, n / 7.0, fabs(change) / 65535};
                CHECK_NEAR(sample(out->at[n], 1, x, y), from + change * av_expr_eval(share, values, NULL), 0.75);
            }
        }
    }
}

/* A tenth of the way through. */
TEST(distance_and_fadegrays_look_at_whole_pixels)
{
    AVFrame *in[] = {noise_frame("bgr0", 270, 11, 1), noise_frame("bgr0", 270, 11, 2)};
    const AVFrame *by_distance = run_ours("distance", in, STEPS)->at[1];
    const AVFrame *through_grey = run_ours("fadegrays", in, STEPS)->at[1];
    const double coloured[] = {0.5, 1 - 0.875 * 0.875 * 1.25};
    EACH_SAMPLE(in[0], 0, x, y) {
        double greys[2] = {0};
        double distance = 0;
        for (int c = 0; c < 3; c++) {
            distance = hypot(distance, (sample(in[0], c, x, y) - sample(in[1], c, x, y)) / 255.0);
            for (int i = 0; i < 2; i++)
                greys[i] += sample(in[i], c, x, y);
        }
        for (int c = 0; c < 3; c++) {
            double faded[2];
            for (int i = 0; i < 2; i++)
                faded[i] = coloured[i] * sample(in[i], c, x, y) + (1 - coloured[i]) * floor(greys[i] / 3);
            CHECK_NEAR(sample(through_grey, c, x, y), 0.9 * faded[0] + 0.1 * faded[1], 0.51);
            CHECK_NEAR(sample(by_distance, c, x, y),
                       0.9 * sample(in[distance > 0.9], c, x, y) + 0.1 * sample(in[1], c, x, y), 0.51);
        }
    }
}

TEST(hblur_is_the_mean_of_a_stretch)
{
    static const char *const formats[] = {"nv12", "p010", "rgba", "yuv420p"};
    EACH(format, formats) {
        AVFrame *in[] = {noise_frame(*format, 533, 2, 1), noise_frame(*format, 533, 2, 2)};
        const AVFrame *out = run_ours("hblur", in, 4)->at[1];
        for (int c = 0; c < component_count(out); c++) {
            const int width = component_width(out, c);
            const int length = width < 533 ? 67 : 134;
            EACH_SAMPLE(out, c, x, y) {
                double sum = 0;
                for (int i = x; i < FFMIN(x + length, width); i++)
                    sum += 0.75 * sample(in[0], c, i, y) + 0.25 * sample(in[1], c, i, y);
                CHECK_NEAR(sample(out, c, x, y), sum / FFMIN(length, width - x), 0.51);
            }
        }
    }
}

/* The same samples in 4:4:4 planes. */
static AVFrame *spread(const AVFrame *frame, const char *format)
{
    AVFrame *full = new_frame(format, frame->width, frame->height);
    for (int c = 0; c < component_count(full); c++) {
        EACH_SAMPLE(full, c, x, y)
            set_sample(full, c, x, y,
                       sample(frame, c, x >> (component_width(frame, c) < frame->width),
                              y >> (component_height(frame, c) < frame->height)));
    }
    return full;
}

/* Those that move or mix chroma across pixels get flat chroma, which shows only whether it is from the right picture.
 */
static void check_like_full_size(const char *transition, const char *format, const char *full_format)
{
    const size_t mark = resource_mark();
    AVFrame *in[] = {noise_frame(format, 37, 19, 1), noise_frame(format, 37, 19, 2)};
    const bool moves = strstr(transition, "slide") || strstr(transition, "cover") || strstr(transition, "reveal") ||
                       !strcmp(transition, "hblur");
    for (int i = 0; moves && i < 4; i++) {
        EACH_SAMPLE(in[0], 1 + i % 2, x, y)
            set_sample(in[i / 2], 1 + i % 2, x, y, 40 + 50 * i);
    }
    const Frames *full = run_ours(transition, (AVFrame *[]){spread(in[0], full_format), spread(in[1], full_format)}, 3);
    const Frames *ours = run_ours(transition, in, 3);
    for (int i = 0; i < 4 * component_count(in[0]); i++) {
        const int c = i / 4;
        const int block = component_width(in[0], c) < 37 ? 2 : 1;
        EACH_SAMPLE(in[0], c, x, y)
            CHECK_EQUAL(sample(ours->at[i % 4], c, x, y), sample(full->at[i % 4], c, x * block, y * block));
    }
    release_since(mark);
}

TEST(chroma_goes_with_the_first_of_its_pixels)
{
    EACH(transition, transitions) {
        if (strcmp(*transition, "dissolve") != 0)
            check_like_full_size(*transition, "nv12", "yuv444p");
    }
    static const char *const one_for_each_kernel[] = {"radial",
                                                      "rectcrop",
                                                      "distance",
                                                      "fadegrays",
                                                      "zoomin",
                                                      "squeezev",
                                                      "custom:expr='if(gt(X+Y,W*P),a2(W-X,Y/2),B+PLANE)/2'"};
    EACH(transition, one_for_each_kernel) {
        check_like_full_size(*transition, "p016", "yuv444p16");
        check_like_full_size(*transition, "yuva420p", "yuva444p");
        check_like_full_size(*transition, "bgra", "argb");
    }
}

TEST(every_kernel_keeps_the_ends_at_any_size_and_alignment)
{
    static const char *const names[] = {"circleopen", "hlslice",  "hblur",
                                        "pixelize",   "squeezeh", "fadegrays",
                                        "wipetr",     "coverup",  "custom:expr=A*P+B*(1-P)"};
    static const int sizes[][2] = {{1, 1}, {2, 3}, {261, 5}};
    for (int i = 0; native_format(i); i++) {
        const int *size = sizes[i % 3];
        AVFrame *in[] = {noise_frame(native_format(i), size[0], size[1], 1),
                         noise_frame(native_format(i), size[0], size[1], 2)};
        EACH(name, names) {
            const size_t mark = resource_mark();
            const Frames *out = run_ours(*name, (AVFrame *[]){to_gpu_unaligned(in[0]), to_gpu_unaligned(in[1])}, 2);
            /* As in the twin, these two start a pixel off. */
            if (!av_match_name(*name, "wipetr,squeezeh"))
                CHECK_FRAMES(out->at[0], in[0], 0);
            CHECK_FRAMES(out->at[2], in[1], 0);
            release_since(mark);
        }
    }
}

TEST(custom_transitions_are_exactly_stocks)
{
    static const char *const formats[] = {"yuv444p", "gbrap10", "gray"};
    static const char *const formulas[] = {
        "A*P+B*(1-P)",
        "st(0,root(ld(0)^3+ld(0)-2*P,1));st(1,X/W-ld(0));if(lt(ld(1),0),a3(-ld(1)*W,Y),if(PLANE,b1(X,H-Y),B))"};
    EACH(format, formats) {
        AVFrame *in[] = {noise_frame(*format, 23, 9, 1), noise_frame(*format, 23, 9, 2)};
        EACH(formula, formulas) {
            const char *graph = graph_for("xfade", text("custom:expr='%s'", *formula), 7);
            trying("%s on %s", graph, *format);
            const Frames *ours = frames_from_twins(graph, in, 0, 8);
            const Frames *stock = filtered_frames(graph, in, 0, 8);
            for (int n = 0; n < 8; n++)
                CHECK_FRAMES(ours->at[n], stock->at[n], 0);
        }
    }
}
