#include "tests/auto/twin_cases.h"
#include "tests/reference/planes.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"xfade_cuvf", "offset=0.04:duration=0.1", .inputs = 2, .held_frames = 1, .changes_frame_count = true},
         {"xfade_cuvf", "slideleft:duration=0.1", .inputs = 2})

DRAWN_VALUES(
    {"!xfade.duration", "0.08|0.12"}, {"!xfade.offset", "0|0.04|0.1"},
    {"!xfade.transition",
     "fade|fadeblack|fadewhite|wipeleft|wipedown|slideright|slideup|dissolve|circleopen|circlecrop|distance|radial|"
     "smoothup|vertclose|pixelize|diagbr|hrslice|hblur|fadegrays|wipebl|squeezev|zoomin|fadeslow|custom"},
    {"!xfade.expr", "A*P+B*(1-P)|st(0,X-W*P);if(lt(ld(0),PLANE),a0(X,H-Y),b3(ld(0),Y))"})

KNOWN_DIFFERENCES({"`xfade=fadegrays` on RGB", "fadegrays.*(rgb|bgr|gbr)"}, {"`xfade=dissolve`", "dissolve"},
                  {"`xfade` slides, reveals and squeezes", "'(slide|reveal|squeeze)"},
                  {"`xfade` past the end of its first input", "(interlace|decimate|fps=10).*xfade"})

/* The transition takes all but the first and the last. */
#define STEPS 10

static Frames *run_transition(const char *filter, const char *transition, AVFrame *from, AVFrame *to)
{
    trying("%s=%s on %s", filter, transition, av_get_pix_fmt_name(from->format));
    const char *description = text("%s=%s:duration=%g", filter, transition, STEPS / 25.0);
    return all_to_host(filtered_frames(description, (AVFrame *[]){from, to}, 0, STEPS + 1));
}

static const char *const movements[] = {"wipeleft",  "wiperight",  "wipeup",  "wipedown",
                                        "slideleft", "slideright", "slideup", "slidedown"};

/* The twin's slides to the left and up read outside the picture in their first frame, which is all of `from`. */
TEST(wipes_and_slides_are_exactly_the_twins)
{
    AVFrame *from = noise_frame("yuv444p", 53, 23, 1);
    AVFrame *to = noise_frame("yuv444p", 53, 23, 2);
    EACH(transition, movements) {
        const Frames *twin = run_transition("xfade", *transition, from, to);
        const Frames *ours = run_transition("xfade_cuvf", *transition, from, to);
        for (int n = 0; n <= STEPS; n++)
            CHECK_FRAMES(ours->at[n], n == 0 && strstr(*transition, "slide") ? from : twin->at[n], 0);
    }
}

/* Each component follows luma, so the picture tells where its chroma came from. */
static AVFrame *ramp(const char *format, int width, int height, int base)
{
    AVFrame *frame = new_frame(format, width, height);
    for (int c = 0; c < 3; c++) {
        const int block = component_width(frame, c) < width ? 2 : 1;
        EACH_SAMPLE(frame, c, x, y)
            set_sample(frame, c, x, y, base + (x + y) * block);
    }
    return frame;
}

TEST(subsampled_chroma_moves_with_its_luma)
{
    EACH(transition, movements) {
        const Frames *full =
            run_transition("xfade_cuvf", *transition, ramp("yuv444p", 53, 22, 10), ramp("yuv444p", 53, 22, 150));
        const Frames *ours =
            run_transition("xfade_cuvf", *transition, ramp("nv12", 53, 22, 10), ramp("nv12", 53, 22, 150));
        for (int n = 0; n <= STEPS; n++) {
            EACH_SAMPLE(ours->at[n], 0, x, y)
                CHECK_EQUAL(sample(ours->at[n], 0, x, y), sample(full->at[n], 0, x, y));
            EACH_SAMPLE(ours->at[n], 1, x, y)
                CHECK_NEAR(sample(ours->at[n], 1, x, y), sample(full->at[n], 1, 2 * x, 2 * y), 1);
        }
    }
}

static double ease(double from, double to, double x)
{
    x = av_clipd((x - from) / (to - from), 0, 1);
    return 3 * x * x - 2 * x * x * x;
}

/* Without a colour it is a plain fade. With one, each picture has its own curve to the colour. */
static AVFrame *reference_fade(const AVFrame *from, const AVFrame *to, double done, const double *colour)
{
    Planes result = planes_of(from);
    const Planes second = planes_of(to);
    for (int c = 0; c < component_count(from); c++) {
        EACH_SAMPLE(from, c, x, y) {
            double a = *value_at(&result.at[c], x, y);
            double b = *value_at(&second.at[c], x, y);
            if (colour) {
                a += (colour[c] - a) * ease(0, 0.2, done);
                b = colour[c] + (b - colour[c]) * ease(0, 0.8, done);
            }
            *value_at(&result.at[c], x, y) = a + (b - a) * done;
        }
    }
    return planes_store(&result, copy_frame(from));
}

static void check_fades(AVFrame *from, AVFrame *to, const AVFrame *converted, double white)
{
    const double chroma = frame_is_rgb(from) ? white : 0;
    const double colours[][4] = {{0, 0, 0, 1}, {white, chroma, chroma, 1}};
    static const char *const names[] = {"fadeblack", "fadewhite", "fade"};
    for (int i = 0; i < 3; i++) {
        const Frames *ours = run_transition("xfade_cuvf", names[i], to_gpu(from), to);
        for (int n = 0; n <= STEPS; n++)
            CHECK_FRAMES(ours->at[n], reference_fade(from, converted, (double)n / STEPS, i < 2 ? colours[i] : NULL), 1);
    }
}

TEST(fades_match_the_reference)
{
    for (int i = 0; native_format(i); i++) {
        const size_t mark = resource_mark();
        AVFrame *to = noise_frame(native_format(i), 21, 5, 2);
        check_fades(noise_frame(native_format(i), 21, 5, 1), to_gpu_unaligned(to), to, 1);
        release_since(mark);
    }
    AVFrame *to = tag_hdr(scene_frame("p010", 21, 5, 2), AVCOL_TRC_SMPTE2084);
    check_fades(tag_hdr(scene_frame("p010", 21, 5, 1), AVCOL_TRC_SMPTE2084), to, to, (573 - 64) / 876.0);
}

/* At full range, where the twin's black and white are the true ones. It truncates, and its grey is 127. */
TEST(fades_agree_with_the_twin)
{
    static const char *const names[] = {"fade", "fadeblack", "fadewhite"};
    AVFrame *from = tag_sdr(noise_frame("yuv444p", 21, 5, 1), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG);
    AVFrame *to = tag_sdr(noise_frame("yuv444p", 21, 5, 2), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG);
    EACH(name, names) {
        const Frames *twin = run_transition("xfade", *name, from, to);
        const Frames *ours = run_transition("xfade_cuvf", *name, from, to);
        for (int n = 0; n <= STEPS; n++)
            CHECK_FRAMES(ours->at[n], twin->at[n], name == names ? 1 : 2);
    }
}

TEST(the_second_input_is_made_like_the_first)
{
    AVFrame *from = tag_sdr(scene_frame("nv12", 22, 10, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    AVFrame *to = scene_frame("rgb24", 22, 10, 2);
    const AVFrame *converted = reference_pass(to, from, "bicubic", false, NULL, NULL);
    check_fades(from, to, converted, 1);

    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "xfade_cuvf=duration=0", (AVFrame *[]){from, to}));
    CHECK_OK(run_graph(graph, (AVFrame *[]){from, to}, 0, 4, &out));
    CHECK(out.count == 4 && out.at[3]->colorspace == AVCOL_SPC_BT709);
    for (int n = 0; n < 4; n++)
        CHECK_FRAMES(to_host(out.at[n]), converted, 1);
}

TEST(a_dissolve_changes_scattered_pixels_over_for_good)
{
    const Frames *out = run_transition("xfade_cuvf", "dissolve", flat_frame("nv12", 96, 64, 0, 0, 0),
                                       flat_frame("nv12", 96, 64, 100, 100, 200));
    for (int n = 0; n <= STEPS; n++) {
        const AVFrame *frame = out->at[n];
        const double done = (double)n / STEPS;
        double pairs[2] = {0};
        EACH_SAMPLE(frame, 0, x, y) {
            const int own = sample(frame, 0, x, y);
            CHECK(own == 100 || (own == 0 && (n == 0 || sample(out->at[n - 1], 0, x, y) == 0)));
            pairs[0] += own && sample(frame, 0, (x + 1) % 96, y);
            pairs[1] += own && sample(frame, 0, x, (y + 1) % 64);
        }
        /* Four standard deviations of a fair draw. */
        CHECK_NEAR(component_mean(frame, 0) / 100, done, n % STEPS ? 0.026 : 0);
        EACH(count, pairs)
            CHECK_NEAR(*count / (96 * 64), done * done, 0.035);
        EACH_SAMPLE(frame, 1, x, y) {
            int sum = 0;
            for (int i = 0; i < 4; i++)
                sum += sample(frame, 0, 2 * x + i % 2, 2 * y + i / 2);
            CHECK(sample(frame, 1, x, y) == sum / 4 && sample(frame, 2, x, y) == sum / 2);
        }
    }
}

TEST(what_cannot_be_joined_is_refused)
{
    AVFrame *frame = new_frame("nv12", 8, 8);
    CHECK_REFUSED("xfade_cuvf=custom", frame, "needs an expr");
    CHECK_REFUSED("xfade_cuvf=expr=A", frame, "expr needs transition=custom");
    CHECK_REFUSED("xfade_cuvf=custom:1:0:A*T", frame, "In expr, at character 3 ('T')");
    CHECK_REFUSED("fps=30[a];[a]xfade_cuvf", frame, "frame rates 30/1 and 25/1");
    CHECK_REFUSED("scale=8:6[a];[a]xfade_cuvf", frame, "The inputs are 8x6 and 8x8");
    CHECK_REFUSED("setpts=NAN[a];[a]xfade_cuvf", frame, "no timestamp");
}
