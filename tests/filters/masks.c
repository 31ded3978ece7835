/* alphamerge_cuvf and alphaextract_cuvf. */
#include "tests/auto/twin_cases.h"
#include "tests/reference/planes.h"
#include "tests/support/beside_stock.h"
#include "tests/support/example.h"

EXAMPLES({"alphamerge_cuvf", .inputs = 2, .held_frames = 2, .changes_flat_pictures = true}, {"alphaextract_cuvf"})

KNOWN_DIFFERENCES({"`alphamerge` with `enable` and a longer mask", "alphamerge[^;]*enable.* and "},
                  {"`alphamerge` with a mask of full-range p010",
                   "alphamerge.*p010le [^ ]* (odd[^ ]* )?pc|format=p010le.*alphamerge.* pc "})

TWIN_FACTS(
    /* These stock filters write past their buffers after a change of size, and the second refuses video without alpha.
     */
    {"alphamerge", .is_exact = true, .before = "scale=120:80"},
    {"alphaextract", .is_exact = true, .before = "scale=120:80,format=yuva420p"})

/* What a mask says, from 0 to 1. */
static Plane opacity_of(const AVFrame *mask)
{
    Planes planes = planes_of(mask);
    for (int i = 0; planes.matrix == AVCOL_SPC_RGB && i < planes.width * planes.height; i++) {
        double pixel[] = {planes.at[0].values[i], planes.at[1].values[i], planes.at[2].values[i]};
        rgb_to_ycbcr(AVCOL_SPC_SMPTE170M, pixel);
        planes.at[0].values[i] = pixel[0];
    }
    return planes.at[0];
}

TEST(alphamerge_takes_a_mask_of_any_format_and_range)
{
    static const char *const pictures[][2] = {{"nv12", "yuva420p"}, {"p010", "yuva420p10"},   {"yuv444p", "yuva444p"},
                                              {"rgb0", "rgba"},     {"yuva422p", "yuva422p"}, {"rgba64", "gbrap16"}};
    static const char *const masks[] = {"gray", "gray16", "nv12", "yuv420p10", "rgb24", "yuvj444p"};
    EACH(formats, pictures) {
        EACH(format, masks) {
            trying("%s with %s", (*formats)[0], *format);
            AVFrame *inputs[] = {noise_frame((*formats)[0], 37, 19, 1), noise_frame(*format, 37, 19, 2)};
            if (component_count(inputs[1]) == 1)
                inputs[1]->color_range = AVCOL_RANGE_JPEG;
            Planes planes = planes_of(inputs[0]);
            planes.at[3] = opacity_of(inputs[1]);
            const AVFrame *out = filtered_from("alphamerge_cuvf", inputs);
            CHECK_EQUAL(out->format, av_get_pix_fmt((*formats)[1]));
            const bool only_copies = component_count(inputs[1]) == 1 && frame_depth(inputs[1]) == frame_depth(out);
            CHECK_FRAMES(out, planes_store(&planes, new_frame((*formats)[1], 37, 19)), only_copies ? 0 : 1);
        }
    }
}

TEST(alphamerge_follows_its_sync_options)
{
    static const struct {
        const char *options;
        int count, last_alpha;
    } cases[] = {{"", 3, 60}, {"=eof_action=pass", 3, 255}, {"=shortest=1", 1, 60}, {"=enable='lt(t,0.01)'", 3, 255}};
    AVFrame *inputs[] = {flat_frame("nv12", 8, 8, 100, 128, 128), flat_frame("gray", 8, 8, 60, 0, 0)};
    EACH(one, cases) {
        trying("%s", one->options);
        Frames out = {0};
        const char *description = text("null[a];trim=end_frame=1[b];[a][b]alphamerge_cuvf%s", one->options);
        CHECK_OK(run_graph(opened_graph(description, inputs), inputs, 0, 3, &out));
        CHECK_EQUAL(out.count, one->count);
        CHECK_EQUAL(component_mean(to_host(out.at[0]), 3), 60);
        CHECK_EQUAL(component_mean(to_host(out.at[out.count - 1]), 3), one->last_alpha);
    }
}

TEST(a_mask_of_another_size_is_refused)
{
    check_refused_at_set_up("alphamerge_cuvf", (AVFrame *[]){new_frame("nv12", 8, 8), new_frame("gray", 8, 6)},
                            "The mask is 8x6, but the picture is 8x8");
}

TEST(alphaextract_gives_the_very_codes)
{
    static const char *const formats[][2] = {{"yuva420p", "gray"},     {"rgba", "gray"},         {"argb", "gray"},
                                             {"yuva422p10", "gray10"}, {"yuva444p12", "gray12"}, {"rgba64", "gray16"}};
    EACH(format, formats) {
        trying("%s", (*format)[0]);
        AVFrame *in = noise_frame((*format)[0], 263, 19, 1);
        const AVFrame *out = filtered("alphaextract_cuvf,hwdownload_cuvf", in);
        CHECK(out->format == av_get_pix_fmt((*format)[1]) && out->color_range == AVCOL_RANGE_JPEG);
        EACH_SAMPLE(in, 3, x, y)
            CHECK_EQUAL(sample(out, 0, x, y), sample(in, 3, x, y));
    }
}

TEST(video_without_alpha_gives_a_white_mask_with_neutral_chroma)
{
    CHECK_FRAMES(filtered("alphaextract_cuvf", noise_frame("nv12", 531, 35, 1)),
                 flat_frame("yuv420p", 531, 35, 255, 128, 128), 0);
    CHECK_FRAMES(filtered("alphaextract_cuvf", tag_hdr(noise_frame("p010", 9, 9, 1), AVCOL_TRC_SMPTE2084)),
                 flat_frame("p010", 9, 9, 1023, 512, 512), 0);
}

TEST(a_mask_that_is_taken_out_and_put_back_changes_nothing)
{
    static const char *const formats[] = {"yuva420p", "rgba", "yuva444p10"};
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *in = noise_frame(*format, 37, 19, 1);
        CHECK_FRAMES(filtered("split[a][b];[b]alphaextract_cuvf[m];[a][m]alphamerge_cuvf", in), in, 0);
    }
}

TEST(the_twins_are_exact_on_footage)
{
    static const char *const formats[] = {"yuva420p", "yuva422p", "yuva444p", "gbrap", "rgba", "abgr"};
    static const char *const deep_formats[] = {"yuva420p10", "gbrap12", "rgba64"};
    AVFrame *mask = tag_sdr(small_footage("gray"), AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_JPEG);
    EACH(format, formats) {
        AVFrame *inputs[] = {small_footage(*format), mask};
        check_beside_stock("alphamerge", inputs, 0, 0);
        check_beside_stock("alphaextract", (AVFrame *[]){filtered_from("alphamerge", inputs)}, 0, 0);
    }
    EACH(format, deep_formats)
        check_beside_stock("alphaextract", (AVFrame *[]){noise_frame(*format, 37, 19, 1)}, 0, 0);
}
