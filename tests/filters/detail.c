#include "tests/reference/detail.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"unsharp_cuvf"}, {"cas_cuvf"}, {"gblur_cuvf", "2"}, {"boxblur_cuvf"}, {"deband_cuvf", "r=3"},
         {"nlmeans_cuvf", "s=4:p=3:r=3:rc=1"})

DRAWN_VALUES({"boxblur.luma_radius", "1|4|min(w,h)/10"}, {"boxblur.chroma_radius", "0|2"}, {"gblur.sigma", "0.8|2|5"},
             {"unsharp.luma_msize_x", "3|7"}, {"unsharp.luma_msize_y", "3|7"},
             /* These stock filters crash on an alpha plane. */
             {"unsharp.alpha_amount", ""}, {"atadenoise.p", "1|6"}, {"nlmeans.r", "3|5"}, {"!nlmeans.rc", "3"})

KNOWN_DIFFERENCES({"`gblur`", "gblur"}, {"`deband`", "deband"},
                  {"`cas=1` after a twin that rounds", ",cas=[^,;]*strength='1'", true},
                  {"`boxblur` on nv12 and p010", "boxblur.*(nv12|p010le)|format=(nv12|p010le).*boxblur"},
                  {"`atadenoise` with `enable`", "atadenoise[^;]*enable"})

TWIN_FACTS(
    /* The stock filter crashes on a stream shorter than half its window. */
    {"atadenoise", .before = "tpad=stop=6:stop_mode=clone"})

typedef struct Picture {
    const char *format;
    int width, height;
} Picture;

/* Several tiles each way, for 1, 2 and 4 channels at both sample sizes, and pictures smaller than any radius. */
static const Picture pictures[] = {{"nv12", 531, 21}, {"p010", 261, 9}, {"yuv420p", 19, 139}, {"bgr0", 131, 7},
                                   {"p016", 37, 70},  {"rgba", 33, 18}, {"yuv444p16", 3, 2},  {"nv12", 1, 1},
                                   {"rgba64", 70, 5}, {"gbrap", 9, 6}};

static AVFrame *noise(const Picture *picture)
{
    return noise_frame(picture->format, picture->width, picture->height, 1);
}

static AVFrame *scene(const Picture *picture)
{
    return scene_frame(picture->format, picture->width, picture->height, 1);
}

/* Not every FFmpeg can put RGBA on the GPU by itself. */
static AVFrame *ours(const char *graph, AVFrame *in)
{
    trying("%s on %dx%d %s", graph, in->width, in->height, av_get_pix_fmt_name(in->format));
    return filtered(graph, is_native(av_get_pix_fmt_name(in->format)) ? to_gpu(in) : in);
}

/* Being within a level must not hide a bias. */
static void check_close(const AVFrame *actual, const AVFrame *expected)
{
    CHECK_FRAMES(actual, expected, 1);
    for (int i = 0; i < component_count(actual); i++) {
        if (component_width(actual, i) * component_height(actual, i) > 2000)
            CHECK_NEAR(component_mean(actual, i), component_mean(expected, i), 0.2);
    }
}

static const UnsharpMask usual_masks[] = {{5, 5, 1}, {5, 5, 0}, {5, 5, 0}};
static const BlurBox usual_boxes[] = {{2, 2}, {2, 2}, {2, 2}};
static const DebandOptions usual_deband = {{0.02, 0.02, 0.02, 0.02}, 16, 2 * M_PI, true};

TEST(every_format_matches_the_reference)
{
    for (int i = 0; native_format(i); i++) {
        AVFrame *in = scene_frame(native_format(i), 21, 11, i);
        check_close(ours("unsharp_cuvf", in), reference_unsharp(in, usual_masks));
        check_close(ours("cas_cuvf", in), reference_cas(in, 0, 7));
        check_close(ours("gblur_cuvf", in), reference_gblur(in, 0.5, 0.5, 15));
        check_close(ours("boxblur_cuvf", in), reference_boxblur(in, usual_boxes));
        CHECK_FRAMES(ours("deband_cuvf", in), reference_deband(in, &usual_deband), 0);
        check_close(ours("nlmeans_cuvf=5:3:r=5", in), reference_nlmeans(in, &(NlmeansOptions){5, {3, 3}, {5, 5}}));
    }
}

TEST(unsharp_matches_the_reference)
{
    EACH(picture, pictures) {
        AVFrame *in = noise(picture);
        check_close(ours("unsharp_cuvf", in), reference_unsharp(in, usual_masks));
        in = scene(picture);
        check_close(ours("unsharp_cuvf=23:3:5:7:23:-2:9:3:0.5", in),
                    reference_unsharp(in, (UnsharpMask[]){{23, 3, 5}, {7, 23, -2}, {9, 3, 0.5}}));
        check_close(ours("unsharp_cuvf=la=0:ca=-1", in),
                    reference_unsharp(in, (UnsharpMask[]){{5, 5, 0}, {5, 5, -1}, {5, 5, 0}}));
    }
}

TEST(cas_matches_the_reference)
{
    EACH(picture, pictures) {
        AVFrame *in = noise(picture);
        check_close(ours("cas_cuvf=0.6:15", in), reference_cas(in, 0.6, 15));
        check_close(ours("cas_cuvf=planes=2", in), reference_cas(in, 0, 2));
        in = scene(picture);
        check_close(ours("cas_cuvf=1", in), reference_cas(in, 1, 7));
    }
}

TEST(gblur_matches_the_reference)
{
    EACH(picture, pictures) {
        AVFrame *in = noise(picture);
        check_close(ours("gblur_cuvf=4", in), reference_gblur(in, 4, 4, 15));
        check_close(ours("gblur_cuvf=1.3:6:5:0", in), reference_gblur(in, 1.3, 0, 5));
        in = scene(picture);
        check_close(ours("gblur_cuvf=0:sigmaV=9", in), reference_gblur(in, 0, 9, 15));
        check_close(ours("gblur_cuvf=45:planes=11:sigmaV=20", in), reference_gblur(in, 45, 20, 11));
    }
    AVFrame *in = noise_frame("p016", 9, 5, 1);
    check_close(ours("gblur_cuvf=1024", in), reference_gblur(in, 1024, 1024, 15));
}

/* The worst case for cutting off the tails: all that is kept is white, and all that is not is black. */
TEST(gblur_keeps_enough_of_its_tails)
{
    static const char *const formats[] = {"yuv444p", "yuv444p16"};
    EACH(format, formats) {
        for (int radius = 8; radius <= 20; radius += 4) {
            AVFrame *in = flat_frame(*format, 51, 51, 0, 0, 0);
            EACH_SAMPLE(in, 0, x, y)
                set_sample(in, 0, x, y,
                           abs(x - 25) <= radius && abs(y - 25) <= radius ? (1 << frame_depth(in)) - 1 : 0);
            CHECK_FRAMES(ours("gblur_cuvf=4:planes=1", in), reference_gblur(in, 4, 4, 1), 1);
        }
    }
}

TEST(boxblur_matches_the_reference)
{
    EACH(picture, pictures) {
        AVFrame *in = noise(picture);
        check_close(ours("boxblur_cuvf", in), reference_boxblur(in, usual_boxes));
        check_close(ours("boxblur_cuvf=2:1:6:2:1", in), reference_boxblur(in, (BlurBox[]){{2, 1}, {6, 2}, {1, 1}}));
        check_close(ours("boxblur_cuvf=31:1:3:5:0", in), reference_boxblur(in, (BlurBox[]){{31, 1}, {3, 5}, {0, 1}}));
        in = scene(picture);
        check_close(ours("boxblur_cuvf=50:3:cr=70:cp=1:ar=1", in),
                    reference_boxblur(in, (BlurBox[]){{50, 3}, {70, 1}, {1, 3}}));
    }
    AVFrame *in = noise_frame("nv12", 51, 39, 1);
    check_close(ours("boxblur_cuvf=lr=min(w\\,h)/10:lp=1:cr=(cw+ch)/11*hsub-vsub", in),
                reference_boxblur(in, (BlurBox[]){{3, 1}, {6, 1}, {0, 0}}));
    in = noise_frame("p016", 16, 9, 1);
    check_close(ours("boxblur_cuvf=500:1:1:200", in), reference_boxblur(in, (BlurBox[]){{500, 1}, {1, 200}, {0, 0}}));
}

TEST(deband_matches_the_reference)
{
    EACH(picture, pictures) {
        AVFrame *in = scene(picture);
        CHECK_FRAMES(ours("deband_cuvf", in), reference_deband(in, &usual_deband), 0);
        CHECK_FRAMES(ours("deband_cuvf=0.1:0.01:0.05:0.3:5:1:0", in),
                     reference_deband(in, &(DebandOptions){{0.1, 0.01, 0.05, 0.3}, 5, 1, false}), 0);
        CHECK_FRAMES(ours("deband_cuvf=0.3:0.3:0.3:r=-900:d=-1.5", in),
                     reference_deband(in, &(DebandOptions){{0.3, 0.3, 0.3, 0.02}, -900, -1.5, true}), 0);
        if (!av_pix_fmt_desc_get(in->format)->log2_chroma_w)
            CHECK_FRAMES(ours("deband_cuvf=0.1:0.02:0.05:0.1:c=1", in),
                         reference_deband(in, &(DebandOptions){{0.1, 0.02, 0.05, 0.1}, 16, 2 * M_PI, true, true}), 0);
    }
}

TEST(deband_turns_steps_into_a_slope)
{
    AVFrame *in = flat_frame("yuv444p", 128, 128, 0, 128, 128);
    EACH_SAMPLE(in, 0, x, y)
        set_sample(in, 0, x, y, 100 + x / 32 * 4);
    const AVFrame *out = ours("deband_cuvf", in);
    double before = 100;
    for (int x = 0; x < out->width; x++) {
        double mean = 0;
        for (int y = 0; y < out->height; y++)
            mean += sample(out, 0, x, y) / 128.0;
        CHECK_NEAR(mean, before, 1.25);
        before = mean;
    }
}

TEST(nlmeans_matches_the_reference)
{
    static const struct {
        Picture picture;
        const char *options;
        NlmeansOptions expected;
    } cases[] = {
        {{"nv12", 24, 14}, "s=1", {1, {7, 7}, {15, 15}}},
        {{"nv12", 251, 35}, "s=6:r=3", {6, {7, 7}, {3, 3}}},
        {{"p016", 20, 67}, "s=30:p=5:pc=7:r=5:rc=3", {30, {5, 7}, {5, 3}}},
        {{"p010", 12, 6}, "s=2:p=1:r=33:rc=37", {2, {1, 1}, {33, 37}}},
        {{"p016", 34, 4}, "s=30:p=99:pc=31:r=3", {30, {99, 31}, {3, 3}}},
        {{"rgba64", 9, 5}, "s=9:p=3:r=3:rc=5", {9, {3, 3}, {3, 5}}},
        {{"rgba", 33, 9}, "s=9:p=2:r=4:rc=3", {9, {3, 3}, {5, 3}}},
        {{"nv12", 1, 1}, "s=1", {1, {7, 7}, {15, 15}}},
    };
    EACH(c, cases) {
        AVFrame *in = scene(&c->picture);
        check_close(ours(text("nlmeans_cuvf=%s", c->options), in), reference_nlmeans(in, &c->expected));
    }
    /* The largest differences must not wrap around to small ones. */
    AVFrame *in = noise_frame("p016", 14, 4, 1);
    CHECK_FRAMES(ours("nlmeans_cuvf=p=99:pc=7:r=3", in), in, 0);
}

TEST(extremes_stay_flat)
{
    static const char *const graphs[] = {
        "unsharp_cuvf=23:23:5:23:23:-2", "cas_cuvf=1",  "gblur_cuvf=12",    "gblur_cuvf=1024", "boxblur_cuvf=64:1",
        "boxblur_cuvf=8192:1",           "deband_cuvf", "nlmeans_cuvf=r=21"};
    static const int codes[][3] = {{65535, 0, 43691}, {1, 65534, 32767}};
    EACH(graph, graphs) {
        AVFrame *white = flat_frame("nv12", 5, 3, 255, 0, 255);
        CHECK_FRAMES(ours(*graph, white), white, 0);
        EACH(code, codes) {
            AVFrame *in = flat_frame("p016", 5, 3, (*code)[0], (*code)[1], (*code)[2]);
            CHECK_FRAMES(ours(*graph, in), in, 0);
        }
    }
}

static AVFrame *middle_of(AVFrame *frame, int width, int height)
{
    return is_emulated() ? filtered(text("crop='min(iw,%d)':'min(ih,%d)'", width, height), frame) : frame;
}

TEST(defaults_agree_with_the_twins_on_footage)
{
    static const struct {
        const char *twin;
        int psnr, width, height;
    } cases[] = {{"unsharp", 45, 480, 256}, {"cas", 45, 480, 256},    {"gblur", 45, 480, 256},
                 {"boxblur", 45, 480, 256}, {"deband", 38, 480, 256}, {"nlmeans", 38, 96, 64}};
    for (int i = 0; footage(i); i++) {
        const size_t mark = resource_mark();
        AVFrame *whole = clip_frame(footage(i), "yuv420p", 0);
        EACH(c, cases) {
            /* Builds without GPL parts have no boxblur. */
            if (!avfilter_get_by_name(c->twin))
                continue;
            AVFrame *in = middle_of(whole, c->width, c->height);
            const Difference found = difference(ours(text("%s_cuvf", c->twin), in), filtered(c->twin, in));
            trying("%s on %s: %.1f dB", c->twin, footage(i), fmin(found.psnr, found.luma_psnr));
            CHECK(found.psnr >= c->psnr && found.luma_psnr >= c->psnr);
        }
        release_since(mark);
    }
}

TEST(planes_and_thresholds_mean_what_they_do_for_the_twins)
{
    static const char *const graphs[] = {"cas%s=0.5:1", "cas%s=0.5:4", "deband%s=0.03:0.01:0.05:r=-3:d=-PI/2:b=0",
                                         "deband%s=0.03:0.01:0.05:r=-4:d=-0.8:b=0"};
    static const char *const formats[][2] = {{"yuv420p16", "p016"}, {"gbrp", "rgb0"}};
    EACH(graph, graphs) {
        EACH(format, formats) {
            AVFrame *in = scene_frame((*format)[0], 46, 30, 1);
            const char *mark = strchr(*graph, '%');
            const int length = (int)(mark - *graph);
            CHECK_FRAMES(ours(text("%.*s_cuvf%s", length, *graph, mark + 2), scene_frame((*format)[1], 46, 30, 1)),
                         filtered(text("%.*s%s", length, *graph, mark + 2), in), 1);
        }
    }
}

TEST(what_is_past_a_limit_is_refused_at_set_up)
{
    static const char *const cases[][2] = {
        {"unsharp_cuvf=25", "out of range"},
        {"unsharp_cuvf=cy=4", "chroma size 5x4"},
        {"gblur_cuvf=1025", "out of range"},
        {"boxblur_cuvf=8193:1", "luma_radius is 8193"},
        {"boxblur_cuvf=cr=3:cp=2731", "chroma_radius is 3, at power 2731"},
        {"boxblur_cuvf=-1", "luma_radius is -1"},
        {"boxblur_cuvf=0/0", "luma_radius is"},
        {"boxblur_cuvf=ar=iw", "alpha_radius"},
        {"deband_cuvf=r=16385", "out of range"},
        {"deband_cuvf=c=1", "coupling needs 4:4:4"},
        {"nlmeans_cuvf=r=100", "out of range"},
        {"atadenoise_cuvf=s=130", "out of range"},
    };
    AVFrame *in = new_frame("nv12", 16, 16);
    EACH(c, cases)
        check_refused_at_set_up((*c)[0], &in, (*c)[1]);
}

TEST(commands_and_enable_take_effect_on_the_next_frame)
{
    static const char *const cases[][3] = {{"gblur_cuvf", "sigma", "40"},
                                           {"gblur_cuvf", "planes", "0"},
                                           {"cas_cuvf", "strength", "0.9"},
                                           {"deband_cuvf", "r", "4"}};
    AVFrame *original = scene_frame("nv12", 40, 24, 1);
    EACH(c, cases) {
        AVFrame *in = to_gpu(original);
        Graph *graph = new_graph();
        CHECK_OK(graph_open(graph, text("%s=enable='gte(n,1)'", (*c)[0]), &in));
        CHECK_FRAMES(next_output(graph, in), original, 0);
        in->pts++;
        CHECK_FRAMES(next_output(graph, in), ours((*c)[0], original), 0);
        CHECK_OK(graph_command(graph, (*c)[0], (*c)[1], (*c)[2]));
        CHECK(graph_command(graph, (*c)[0], (*c)[1], "1e9") < 0);
        CHECK(graph_command(graph, "deband_cuvf", "coupling", "1") < 0);
        in->pts++;
        CHECK_FRAMES(next_output(graph, in), ours(text("%s=%s=%s", (*c)[0], (*c)[1], (*c)[2]), original), 0);
    }
}

TEST(a_change_of_size_and_format_is_followed)
{
    AVFrame *first = to_gpu(scene_frame("nv12", 40, 20, 1));
    AVFrame *second = scene_frame("p010", 70, 50, 2);
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph, "boxblur_cuvf=h/10:1", &first));
    next_output(graph, first);
    check_close(next_output(graph, to_gpu(second)), reference_boxblur(second, (BlurBox[]){{5, 1}, {5, 1}, {5, 1}}));
}

TEST(bits_below_the_samples_are_ignored)
{
    static const char *const graphs[] = {"unsharp_cuvf=ca=1", "cas_cuvf=1",        "gblur_cuvf=40",
                                         "deband_cuvf",       "deband_cuvf=r=200", "nlmeans_cuvf=9:r=3"};
    AVFrame *clean = scene_frame("p010", 30, 20, 1);
    AVFrame *dirty = copy_frame(clean);
    for (int i = 0; i < dirty->linesize[0] * dirty->height; i += 2)
        dirty->data[0][i] |= 0x3F;
    EACH(graph, graphs)
        CHECK_FRAMES(ours(*graph, dirty), ours(*graph, clean), 0);
}
