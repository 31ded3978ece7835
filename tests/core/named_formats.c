/* What comes out has the format, range and matrix that the stream says, and loses nothing that came in. */
#include <string.h>

#include "tests/support/graph.h"

/* Full red by BT.601, in limited range. */
static void check_is_red_yuv(const AVFrame *frame)
{
    const double level = 1 << (frame_depth(frame) - 8);
    CHECK_EQUAL(frame->colorspace, AVCOL_SPC_SMPTE170M);
    CHECK_NEAR(sample(frame, 0, 0, 0), (16 + 219 * 0.299) * level, 1);
    CHECK_NEAR(sample(frame, 1, 0, 0), (128 - 112 * 0.299 / 0.886) * level, 1);
    CHECK_NEAR(sample(frame, 2, 0, 0), (128 + 112) * level, 1);
}

/* CUDA frames hold deep RGB in the planes of yuv444p16. */
TEST(a_yuv_format_turns_deep_rgb_into_yuv)
{
    static const char *const graphs[] = {"scale_cuvf=format=yuv444p16", "hwdownload_cuvf=format=yuv444p16",
                                         "scale_cuvf=8:8,hwdownload_cuvf=format=yuv444p16"};
    EACH(graph, graphs) {
        trying("%s", *graph);
        check_is_red_yuv(filtered(*graph, flat_frame("rgb48", 16, 16, 65535, 0, 0)));
    }
}

TEST(deep_rgb_stays_rgb_if_no_format_is_named)
{
    CHECK_FRAMES(filtered("scale_cuvf=8:8,hwdownload_cuvf", flat_frame("rgb48", 16, 16, 65535, 0, 1234)),
                 flat_frame("rgb48", 8, 8, 65535, 0, 1234), 0);
}

/* White, with an alpha of 255, 102 and 0 in thirds from the left. */
static AVFrame *paletted(void)
{
    static const uint32_t palette[] = {0xffffffff, 0x66ffffff, 0x00ffffff};
    AVFrame *frame = new_frame("pal8", 48, 8);
    memset(frame->data[1], 0, AVPALETTE_SIZE);
    memcpy(frame->data[1], palette, sizeof(palette));
    for (int i = 0; i < 48 * 8; i++)
        frame->data[0][i / 48 * frame->linesize[0] + i % 48] = (uint8_t)(i % 48 / 16);
    return frame;
}

TEST(a_palette_keeps_its_alpha)
{
    static const char *const ways[] = {"null", "scale=48:4", "scale=48:4,setpts=PTS", "hflip_cuvf,hflip_cuvf",
                                       "hwupload_cuvf"};
    EACH(way, ways) {
        trying("%s", *way);
        AVFrame *inputs[] = {flat_frame("yuv444p", 48, 8, 35, 128, 128), paletted()};
        const AVFrame *out = filtered_from(text("null[main];%s[logo];[main][logo]overlay_cuvf", *way), inputs);
        CHECK_NEAR(sample(out, 0, 8, 1), 235, 1);
        CHECK_NEAR(sample(out, 0, 24, 1), 35 + 0.4 * 200, 1);
        CHECK_EQUAL(sample(out, 0, 40, 1), 35);
    }
    trying("a download");
    const AVFrame *out = filtered("vflip_cuvf,hwdownload_cuvf", paletted());
    CHECK_EQUAL(component_count(out), 4);
    CHECK_EQUAL(sample(out, 3, 24, 1), 102);
}

/* Only such frames can go to NVENC. */
TEST(a_palette_leaves_in_a_format_that_cuda_frames_hold)
{
    CHECK(is_native(av_get_pix_fmt_name(filtered("vflip_cuvf", paletted())->format)));
}

static AVFrame *clip(enum AVColorSpace matrix, enum AVColorRange range, int y, int u, int v)
{
    return tag_sdr(flat_frame("yuv420p", 16, 16, y, u, v), matrix, range);
}

/* An encoder tags the whole stream as its first frame. */
TEST(a_download_keeps_the_first_frames_range_and_matrix)
{
    AVFrame *frames[] = {clip(AVCOL_SPC_SMPTE170M, AVCOL_RANGE_MPEG, 100, 128, 128),
                         clip(AVCOL_SPC_SMPTE170M, AVCOL_RANGE_JPEG, 51, 128, 128),
                         clip(AVCOL_SPC_BT709, AVCOL_RANGE_MPEG, 63, 102, 240)};
    const Frames *out = filtered_frames("hwdownload_cuvf", frames, 1, 3);
    CHECK_FRAMES(out->at[0], frames[0], 0);
    CHECK_EQUAL(out->at[1]->color_range, AVCOL_RANGE_MPEG);
    CHECK_NEAR(sample(out->at[1], 0, 0, 0), 16 + 219 * 51 / 255.0, 0.5);
    check_is_red_yuv(out->at[2]);
}

TEST(an_untagged_first_frame_counts_for_what_it_means)
{
    AVFrame *frames[] = {clip(AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED, 100, 128, 128),
                         clip(AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_JPEG, 255, 128, 128),
                         clip(AVCOL_SPC_UNSPECIFIED, AVCOL_RANGE_UNSPECIFIED, 100, 128, 128)};
    const Frames *out = filtered_frames("hwdownload_cuvf", frames, 1, 3);
    CHECK_EQUAL(sample(out->at[1], 0, 0, 0), 235);
    CHECK_FRAMES(out->at[2], frames[2], 0);
    CHECK_EQUAL(out->at[2]->color_range, AVCOL_RANGE_UNSPECIFIED);
}
