#include <math.h>

#include "detail_twins.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"

EXAMPLES({"hqdn3d_cuvf"})

DRAWN_VALUES({"hqdn3d.luma_spatial", "0|1.5|8|40"}, {"hqdn3d.chroma_spatial", "0|2|12"}, {"hqdn3d.luma_tmp", "0|3|20"},
             {"hqdn3d.chroma_tmp", "0|4|30"})

TWIN_FACTS({"hqdn3d", .is_exact = true})

typedef struct Strength {
    double spatial, temporal;
} Strength;

/* In 8-bit levels, as in docs/filters/detail.md. */
static double smoothed(double value, double before, double strength, int depth)
{
    const double difference = depth == 16 ? before - value : floor((before - value) * 16) / 16 + 7.5 / 256;
    const double quarters = log(fmax(1 - fabs(difference) / 255, 0)) / log(1 - strength / 255 - 0.00001);
    return value + round(difference * pow(0.25, quarters) * 256) / 256;
}

static void denoise_component(const Frames *in, Frames *out, int component, Strength strength)
{
    const int depth = frame_depth(in->at[0]);
    const double step = ldexp(1, 8 - depth);
    const int width = component_width(in->at[0], component);
    double *above = scratch(sizeof(double) * width);
    double *earlier = scratch(sizeof(double) * width * component_height(in->at[0], component));
    for (int n = 0; n < in->count; n++) {
        double left = 0;
        EACH_SAMPLE(in->at[n], component, x, y) {
            const double value = sample(in->at[n], component, x, y) * step + floor(step * 128 - 0.5) / 256;
            double *kept = &earlier[y * width + x];
            left = x || !y ? smoothed(value, x ? left : value, strength.spatial, depth) : value;
            above[x] = y ? smoothed(left, above[x], strength.spatial, depth) : left;
            *kept = smoothed(above[x], n ? *kept : value, strength.temporal, depth);
            set_sample(out->at[n], component, x, y, av_clip((int)(*kept / step), 0, (1 << depth) - 1));
        }
    }
}

static Frames *reference(const Frames *in, Strength luma, Strength chroma)
{
    Frames *out = scratch(sizeof(*out));
    for (; out->count < in->count; out->count++)
        out->at[out->count] = copy_frame(in->at[out->count]);
    for (int i = 0; i < FFMIN(component_count(in->at[0]), 3); i++)
        denoise_component(in, out, i, i && !frame_is_rgb(in->at[0]) ? chroma : luma);
    return out;
}

static Frames *scenes(const char *format, int width, int height, int count)
{
    Frames *frames = scratch(sizeof(*frames));
    for (; frames->count < count; frames->count++)
        frames->at[frames->count] = scene_frame(format, width, height, frames->count);
    return frames;
}

static Frames *outputs_of(const char *graph, const Frames *in)
{
    trying("%s on %dx%d %s", graph, in->at[0]->width, in->at[0]->height, av_get_pix_fmt_name(in->at[0]->format));
    return all_to_host(filtered_frames(graph, in->at, 1, in->count));
}

static void check_all(const Frames *actual, const Frames *expected, int tolerance)
{
    CHECK_EQUAL(actual->count, expected->count);
    for (int n = 0; n < expected->count; n++)
        CHECK_FRAMES(actual->at[n], expected->at[n], tolerance);
}

TEST(every_layout_matches_the_reference)
{
    static const struct {
        const char *format;
        int width, height;
    } pictures[] = {{"nv12", 131, 69}, {"p010", 67, 35},   {"p016", 35, 67},   {"yuv420p", 19, 100}, {"yuva420p", 9, 6},
                    {"rgba", 33, 5},   {"rgba64", 17, 34}, {"ayuv64", 17, 33}, {"gbrap", 9, 5},      {"nv12", 1, 1}};
    EACH(picture, pictures) {
        const Frames *in = scenes(picture->format, picture->width, picture->height, 3);
        check_all(outputs_of("hqdn3d_cuvf=20:9:30:14", in), reference(in, (Strength){20, 30}, (Strength){9, 14}), 0);
    }
    for (int i = 0; native_format(i); i++) {
        const Frames *in = scenes(native_format(i), 21, 11, 2);
        check_all(outputs_of("hqdn3d_cuvf", in), reference(in, (Strength){4, 6}, (Strength){3, 4.5}), 0);
    }
}

TEST(the_twin_gives_stocks_samples_on_footage_at_every_depth)
{
    static const char *const formats[] = {"yuv420p", "yuv420p9", "yuv420p10", "yuv422p12", "yuv420p14", "yuv444p16"};
    static const char *const graphs[] = {"hqdn3d", "hqdn3d=30:20:40"};
    require_filter("hqdn3d");
    AVFrame *piece;
    for (int i = 0; (piece = footage_piece(i, "yuv420p16")); i++) {
        EACH(format, formats) {
            const size_t mark = resource_mark();
            Frames in = {0};
            /* At black and white, stock's sums wrap around in 12 and 14 bits. */
            for (; in.count < 3; in.count++)
                in.at[in.count] =
                    filtered(text("crop=iw:ih-4:0:%d,limiter=500:65000,scale,format=%s", 2 * in.count, *format), piece);
            EACH(graph, graphs)
                check_all(twin_outputs(*graph, in.at, in.count), outputs_of(*graph, &in), 0);
            release_since(mark);
        }
    }
}

TEST(the_greatest_strengths_stay_in_range)
{
    static const char *const formats[] = {"nv12", "p010", "p016"};
    EACH(format, formats) {
        Frames *in = scenes(*format, 200, 3, 2);
        const int highest = (1 << frame_depth(in->at[0])) - 1;
        in->at[0] = flat_frame(*format, 200, 3, highest, 0, highest);
        set_sample(in->at[0], 0, 199, 2, 0);
        in->at[1] = flat_frame(*format, 200, 3, 0, highest, 0);
        check_all(outputs_of("hqdn3d_cuvf=1e300", in), reference(in, (Strength){252, 252}, (Strength){252, 252}), 0);
    }
}

TEST(flat_pictures_stay_flat_at_every_depth)
{
    for (int i = 0; native_format(i); i++) {
        const int highest = (1 << frame_depth(new_frame(native_format(i), 1, 1))) - 1;
        AVFrame *flat = flat_frame(native_format(i), 9, 5, highest, 0, highest / 3);
        const Frames in = {{flat, flat, flat}, 3};
        check_all(outputs_of("hqdn3d_cuvf", &in), &in, 0);
    }
}

TEST(disabled_frames_are_unchanged_but_remembered)
{
    const Frames *in = scenes("nv12", 40, 24, 3);
    Frames *expected = reference(in, (Strength){4, 40}, (Strength){3, 30});
    expected->at[1] = in->at[1];
    check_all(outputs_of("hqdn3d_cuvf=luma_tmp=40:enable='not(eq(n,1))'", in), expected, 0);
}

TEST(a_command_changes_one_strength_and_can_turn_it_off)
{
    const Frames *in = scenes("nv12", 40, 24, 2);
    Graph *graph = opened_graph("hqdn3d_cuvf=8", in->at);
    CHECK_OK(graph_command(graph, "hqdn3d_cuvf", "luma_spatial", "0"));
    CHECK(graph_command(graph, "hqdn3d_cuvf", "luma_tmp", "-1") < 0);
    check_all(all_to_host(outputs_for(graph, in->at, 1, in->count)), reference(in, (Strength){0, 12}, (Strength){6, 9}),
              0);
}

TEST(a_change_of_size_or_format_starts_afresh)
{
    const Frames *runs[] = {scenes("nv12", 40, 20, 2), scenes("nv12", 38, 20, 2), scenes("p016", 70, 40, 2),
                            scenes("p010", 70, 40, 2)};
    Graph *graph = opened_graph("hqdn3d_cuvf", (AVFrame *[]){to_gpu(runs[0]->at[0])});
    EACH(run, runs) {
        const Frames *expected = reference(*run, (Strength){4, 6}, (Strength){3, 4.5});
        for (int n = 0; n < expected->count; n++)
            CHECK_FRAMES(next_output(graph, to_gpu((*run)->at[n])), expected->at[n], 0);
    }
}

TEST(bits_below_the_samples_are_ignored)
{
    AVFrame *clean = scene_frame("p010", 30, 20, 1);
    AVFrame *dirty = copy_frame(clean);
    for (int i = 0; i < dirty->linesize[0] * dirty->height; i += 2)
        dirty->data[0][i] |= 0x3F;
    CHECK_FRAMES(filtered("hqdn3d_cuvf", to_gpu(dirty)), filtered("hqdn3d_cuvf", to_gpu(clean)), 0);
}
