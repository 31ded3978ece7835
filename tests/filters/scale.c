#include "hwctx/pool.h"
#include "tests/auto/twin_cases.h"
#include "tests/reference/colour.h"
#include "tests/reference/promised.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"scale_cuvf", "ceil(iw*0.6):ceil(ih*0.7)"},
         {"scale_cuvf", "iw:ih:out_color_matrix=bt709:out_range=pc:format=nv12"})

DRAWN_VALUES({"!scale.w", "iw|iw|iw/2|iw*2/3|96|-2|75|iw*1.5"}, {"!scale.h", "ih|ih|-2|-1|ih/2|64|51"},
             {"scale.flags", "bicubic|bilinear|lanczos|area|neighbor|spline|fast_bilinear|bicubic+accurate_rnd+full_"
                             "chroma_int|gauss|sinc|bicublin|experimental"},
             {"scale.in_color_matrix", "auto|bt709|bt601|bt2020"}, {"scale.out_color_matrix", "bt709|bt601|bt2020"},
             /* Before FFmpeg 8.0, scale writes past its buffers unless each field has whole chroma. */
             {"scale.interl", LIBAVFILTER_VERSION_MAJOR < 11 ? "" : "0|1|-1"}, {"scale.param0", "1|1.5|2"},
             {"scale.param1", "0|0.75"}, {"scale.in_h_chr_pos", "0|128|64"}, {"scale.in_v_chr_pos", "0|128|192"},
             {"scale.out_h_chr_pos", "0|-1"}, {"scale.out_v_chr_pos", "0|128|256"},
             /* Stock takes a second to set up each of these. */
             {"scale.out_primaries", ""}, {"scale.out_transfer", ""}, {"scale.force_divisible_by", "2|4"})

KNOWN_DIFFERENCES(
    {"`scale=flags=fast_bilinear`", "fast_bilinear"}, {"`scale=flags=neighbor`", "neighbor"},
    {"`scale` between two matrices or sitings", "scale=[^,;]*(_color_matrix|_chroma_loc)|two matrices"},
    {"Deep YUV to packed RGB", "(p010le|p10le).*(rgb24|rgba|bgr0)|(rgb24|rgba|bgr0).*(p010le|p10le)"},
    {"4:4:0 to packed RGB", "format=(rgb24|rgba|bgr0).* yuv440p|yuv440p.*format=(rgb24|rgba|bgr0)"},
    {"Some conversions from or to rgb48, yuyv422 and p010",
     "format=rgb48le.* (yuv422p |odd )|(crop|pad|transpose|scale).*format=(rgb48le|yuyv422)|yuyv422.* odd |"
     "format=nv12.* p010le|format=p010le.*(format=nv12| odd )"},
    {"`scale` of p010 with a matrix or range, at one size",
     "w='(iw|-2)':h='(ih|-[12])'[^,;]*_(color_matrix|range)=.* p010le"},
    {"Full-range p010 to gray, at one size", "format=gray.* p010le.* pc "},
    {"`scale` between two matrices to an odd width", "w='(iw.2/3|75)'[^,;]*out_color_matrix"},
    {"`scale` of RGB to half its width or less",
     "scale=(w='(iw/2|75)'|iw/2).* (rgb|bgr|gbr)|format=(rgb|bgr|gbr).*scale=w='(iw/2|75)'"})

static const char *const kernels[] = {"nearest", "bilinear", "bicubic", "bicubic_sharp", "lanczos", "spline36", "area"};

/* One level at 8 bits and two at 10, which is the same precision at any greater depth. */
static int tolerance(const AVFrame *frame)
{
    return frame_depth(frame) == 8 ? 1 : 1 << (frame_depth(frame) - 9);
}

static AVFrame *check_against_reference(AVFrame *in, int width, int height, const char *kernel, const char *more)
{
    const char *graph = text("scale_cuvf=%d:%d:interp_algo=%s:dither=none%s", width, height, kernel, more);
    trying("%s on %dx%d %s", graph, in->width, in->height, av_get_pix_fmt_name(in->format));
    AVFrame *out = filtered(graph, to_gpu(in));
    const AVFrame *target = promised_target(out, in, text("size=%dx%d%s", width, height, more));
    CHECK_FRAMES(out, reference_pass(in, target, kernel, strstr(more, "interl=1"), NULL, NULL), tolerance(out));
    return out;
}

TEST(every_kernel_at_every_ratio)
{
    static const int sizes[][2] = {{150, 47}, {75, 94}, {75, 47}, {301, 200}, {37, 190}, {400, 11}, {9, 5}, {1, 1}};
    static const char *const formats[] = {"nv12", "p010", "rgb0"};
    EACH(format, formats) {
        AVFrame *in = noise_frame(*format, 150, 94, 1);
        EACH(kernel, kernels) {
            EACH(size, sizes)
                check_against_reference(in, (*size)[0], (*size)[1], *kernel, "");
        }
    }
}

TEST(rarer_kernels_and_their_parameters)
{
    static const char *const cases[][2] = {{"spline16", "interp_algo=spline16"},
                                           {"spline64", "interp_algo=spline64"},
                                           {"sinc", "flags=sinc"},
                                           {"gauss", "flags=gauss"},
                                           {"cosine", "flags=experimental"},
                                           {"bicublin", "flags=bicublin"},
                                           {"mitchell", "param0=1/3:param1=1/3"},
                                           {"bicubic_sharp", "param1=0.6"},
                                           {"lanczos5", "flags=lanczos:param0=5"},
                                           {"wide_gauss", "flags=gauss:param0=1"},
                                           {"bilinear", "flags=bilinear:param0=7"}};
    /* An exact half, one axis alone, growth, and next to nothing. */
    static const char *const sizes[] = {"32x32", "37x64", "90x23", "1x1"};
    AVFrame *in = noise_frame("nv12", 64, 64, 1);
    EACH(c, cases) {
        EACH(size, sizes) {
            trying("%s to %s", (*c)[1], *size);
            const AVFrame *out = filtered(text("scale_cuvf=s=%s:%s", *size, (*c)[1]), in);
            const AVFrame *target = promised_target(out, in, text("size=%s", *size));
            CHECK_FRAMES(out, reference_pass(in, target, (*c)[0], false, NULL, NULL), 1);
        }
    }
}

/* The ramp is 4 a pixel, and is 40 where the first sample lies. */
TEST(chroma_positions_move_it_by_fractions_of_a_pixel)
{
    AVFrame *in = flat_frame("yuv420p", 32, 32, 100, 0, 0);
    EACH_SAMPLE(in, 1, x, y) {
        set_sample(in, 1, x, y, 40 + 8 * x);
        set_sample(in, 2, x, y, 40 + 8 * y);
    }
    const AVFrame *full = filtered("scale_cuvf=in_h_chr_pos=64:in_v_chr_pos=-128:format=yuv444p", in);
    const AVFrame *moved =
        filtered("hflip_cuvf,hflip_cuvf,scale_cuvf=out_h_chr_pos=192:out_v_chr_pos=0,vflip_cuvf,vflip_cuvf", in);
    for (int i = 4; i < 12; i++) {
        CHECK_EQUAL(sample(full, 1, i, 5), 40 + 4 * (i - 0.25));
        CHECK_EQUAL(sample(full, 2, 5, i), 40 + 4 * (i + 0.5));
        CHECK_EQUAL(sample(moved, 1, i, 5), 40 + 4 * (2 * i + 0.75));
        CHECK_EQUAL(sample(moved, 2, 5, i), 40 + 4 * (2 * i - 0.5));
    }
    CHECK_EQUAL(filtered("scale_cuvf=out_h_chr_pos=0:out_v_chr_pos=0", in)->chroma_location, AVCHROMA_LOC_TOPLEFT);
}

TEST(primaries_and_transfers_are_converted)
{
    static const Space spaces[][2] = {
        {{AVCOL_PRI_BT709, AVCOL_TRC_BT709}, {AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084}},
        {{AVCOL_PRI_BT709, AVCOL_TRC_IEC61966_2_1}, {AVCOL_PRI_BT2020, AVCOL_TRC_ARIB_STD_B67}},
        {{AVCOL_PRI_BT2020, AVCOL_TRC_BT709}, {AVCOL_PRI_BT709, AVCOL_TRC_GAMMA22}}};
    AVFrame *in = scene_frame("rgb0", 37, 23, 1);
    CHECK(av_frame_new_side_data(in, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, 8));
    EACH(pair, spaces) {
        const char *stated =
            text("scale_cuvf=in_primaries=%d:in_transfer=%d", (*pair)[0].primaries, (*pair)[0].transfer);
        trying("%s", stated);
        const AVFrame *out = filtered(
            text("%s:out_primaries=%d:out_transfer=%d", stated, (*pair)[1].primaries, (*pair)[1].transfer), in);
        CHECK_FRAMES(out, promised_pass(out, in, "", reference_convert, *pair), 1);
        CHECK(out->color_primaries == (*pair)[1].primaries && out->color_trc == (*pair)[1].transfer &&
              !out->nb_side_data);
        out = filtered(stated, in);
        CHECK_FRAMES(out, in, 0);
        CHECK(out->color_primaries == (*pair)[0].primaries && out->color_trc == (*pair)[0].transfer &&
              out->nb_side_data);
    }
}

TEST(every_pair_of_formats)
{
    for (int from = 0; native_format(from); from++) {
        const size_t mark = resource_mark();
        AVFrame *in = noise_frame(native_format(from), 37, 23, from);
        for (int to = 0; native_format(to); to++) {
            check_against_reference(in, 37, 23, "bicubic", text(":format=%s", native_format(to)));
            check_against_reference(in, 22, 31, "bicubic", text(":format=%s", native_format(to)));
        }
        release_since(mark);
    }
}

TEST(extreme_ratios)
{
    check_against_reference(noise_frame("nv12", 16384, 4, 1), 3, 2, "lanczos", "");
    check_against_reference(noise_frame("p010", 4, 16384, 2), 2, 3, "lanczos", "");
    check_against_reference(noise_frame("bgr0", 1500, 900, 3), 21, 13, "bicubic", ":format=yuv420p");
    check_against_reference(noise_frame("nv12", 2, 2, 4), 16384, 3, "bicubic", "");
    check_against_reference(noise_frame("yuv444p", 1, 1, 5), 5, 16384, "spline36", "");
}

/* Around these ratios a tile holds fewer and fewer outputs, until the wide kernel takes over. */
TEST(every_tile_filling)
{
    AVFrame *in = noise_frame("nv12", 1200, 6, 1);
    for (int width = 20; width < 700; width += 1 + width / 12)
        check_against_reference(in, width, 6, "lanczos", "");
}

/* A warp of the halve kernel writes 112 or 120 samples, so these widths put the right edge in each of its last threads,
 * and in the next warp's first. The heights leave each count of rows to the last threads. */
TEST(halving_reflects_at_every_edge)
{
    static const char *const formats[] = {"nv12", "p010", "yuv420p", "yuv444p16"};
    for (int i = 0; i < 8 * 6; i++) {
        const size_t mark = resource_mark();
        AVFrame *in = noise_frame(formats[i % 4], 216 + i / 8 * 8, 64 + i / 8 * 4, i);
        in->chroma_location = 1 + i % (AVCHROMA_LOC_NB - 1);
        check_against_reference(in, in->width / 2, in->height / 2, i & 4 ? "lanczos" : "bicubic", "");
        release_since(mark);
    }
}

TEST(halving_with_every_kernel_format_and_field)
{
    AVFrame *in = noise_frame("nv12", 64, 128, 1);
    EACH(kernel, kernels)
        check_against_reference(in, 32, 64, *kernel, ":interl=1:out_range=pc");
    for (int i = 0; native_format(i); i++) {
        check_against_reference(in, 32, 64, "bilinear", text(":format=%s", native_format(i)));
        check_against_reference(noise_frame(native_format(i), 64, 64, i), 32, 32, "spline36", "");
    }
}

/* A warp of the RGB kernels writes 120 pixels. These sizes put the right edge on each side of that, and leave each
 * count of rows to the last threads. */
TEST(rgb_at_one_size_is_right_at_every_edge)
{
    static const char *const yuv[] = {"nv12", "p010", "p016"};
    static const char *const rgb[] = {"rgb0", "bgr0", "rgba", "bgra"};
    for (int i = 0; i < 6 * 7; i++) {
        const size_t mark = resource_mark();
        const int width = 112 + i % 6 * 4;
        const int height = 32 + i % 5 * 2;
        const char *packed = rgb[i % (gpu_format_is_native(AV_PIX_FMT_RGBA) ? 4 : 2)];
        AVFrame *in = tag_sdr(noise_frame(yuv[i / 2 % 3], width, height, i),
                              i & 8 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG, i & 4 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        in->chroma_location = i / 7 + 1;
        check_against_reference(in, width, height, kernels[i % 7], text(":format=%s", packed));

        AVFrame *from = noise_frame(packed, width, height, i);
        from->chroma_location = in->chroma_location;
        check_against_reference(from, width, height, kernels[i % 7],
                                text(":format=%s:out_range=%s", yuv[i / 2 % 3], i & 4 ? "pc" : "tv"));
        release_since(mark);
    }
    check_against_reference(noise_frame("nv12", 4, 2, 1), 4, 2, "bicubic", ":format=rgb0");
}

TEST(rgb_at_one_size_takes_any_byte_order)
{
    static const char *const formats[] = {"argb", "abgr", "0rgb", "0bgr"};
    AVFrame *yuv = noise_frame("nv12", 40, 34, 1);
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *rgb = filtered(text("hwdownload_cuvf=format=%s", *format), to_gpu(yuv));
        CHECK_FRAMES(rgb, promised_pass(rgb, yuv, text("format=%s", *format), NULL, NULL), 1);
        AVFrame *back = filtered("scale_cuvf=format=nv12", rgb);
        CHECK_FRAMES(back, promised_pass(back, rgb, "format=nv12", NULL, NULL), 1);
    }
}

TEST(rgb_from_ten_bits_is_dithered)
{
    const AVFrame *out = filtered("scale_cuvf=format=bgr0", to_gpu(flat_frame("p010", 64, 64, 513, 512, 512)));
    for (int component = 0; component < 3; component++)
        CHECK_NEAR(component_mean(out, component), (513 - 64) * 255.0 / 876, 1.0 / 128);
}

TEST(matrices_and_ranges)
{
    static const struct {
        const char *name;
        enum AVColorSpace matrix;
    } matrices[] = {{"bt709", AVCOL_SPC_BT709},
                    {"bt601", AVCOL_SPC_BT470BG},
                    {"bt2020", AVCOL_SPC_BT2020_NCL},
                    {"fcc", AVCOL_SPC_FCC},
                    {"smpte240m", AVCOL_SPC_SMPTE240M}};
    EACH(from, matrices) {
        EACH(to, matrices) {
            for (int ranges = 0; ranges < 4; ranges++) {
                AVFrame *in = tag_sdr(noise_frame(ranges % 3 ? "nv12" : "p010", 21, 14, ranges), from->matrix,
                                      ranges & 1 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
                const char *options = text(":out_color_matrix=%s:out_range=%s", to->name, ranges & 2 ? "pc" : "tv");
                const AVFrame *out = check_against_reference(in, 21, 14, "bicubic", options);
                CHECK_EQUAL(out->colorspace, to->matrix);
                CHECK_EQUAL(out->color_range, ranges & 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
                check_against_reference(in, 16, 10, "bicubic", options);
            }
        }
    }
}

TEST(every_chroma_siting)
{
    for (int siting = AVCHROMA_LOC_UNSPECIFIED; siting < AVCHROMA_LOC_NB; siting++) {
        AVFrame *in = noise_frame("yuv420p", 40, 26, siting);
        in->chroma_location = siting;
        CHECK_EQUAL(check_against_reference(in, 20, 40, "bilinear", "")->chroma_location, siting);
        check_against_reference(in, 40, 26, "bicubic", ":format=yuv444p");
        check_against_reference(in, 40, 26, "bicubic", ":out_color_matrix=bt2020");
    }
}

/* Left-sited sample i lies on pixel 2i, so a ramp of 4 a sample is 2 a pixel, starting at pixel 0. */
TEST(left_sited_chroma_lands_on_even_pixels)
{
    AVFrame *in = flat_frame("yuv420p", 64, 8, 100, 0, 128);
    EACH_SAMPLE(in, 1, x, y)
        set_sample(in, 1, x, y, 40 + 4 * x);
    const AVFrame *full = filtered("scale_cuvf=format=yuv444p", to_gpu(in));
    const AVFrame *half = filtered("scale_cuvf=32:4", to_gpu(in));
    for (int x = 4; x < 12; x++) {
        CHECK_EQUAL(sample(full, 1, x, 2), 40 + 2 * x);
        CHECK_EQUAL(sample(half, 1, x, 1), 40 + 2 * (4 * x + 0.5));
    }
}

TEST(interlaced_fields_stay_apart)
{
    AVFrame *in = flat_frame("yuv420p", 32, 46, 50, 90, 128);
    for (int c = 0; c < 2; c++) {
        EACH_SAMPLE(in, c, x, y)
            set_sample(in, c, x, y, y % 2 ? 200 : 50);
    }
    CHECK_NEAR(sample(filtered("scale_cuvf=16:22:interl=-1", to_gpu(in)), 0, 3, 9), 125, 10);
    mark_interlaced(in);
    const AVFrame *out = filtered("scale_cuvf=16:22:interl=-1", to_gpu(in));
    for (int c = 0; c < 2; c++) {
        EACH_SAMPLE(out, c, x, y)
            CHECK_EQUAL(sample(out, c, x, y), y % 2 ? 200 : 50);
    }
    for (int height = 13; height <= 16; height++) {
        check_against_reference(noise_frame("nv12", 30, 35 - height, height), 22, height, "bicubic", ":interl=1");
        check_against_reference(noise_frame("nv12", 30, height, height), 30, height, "bicubic",
                                ":interl=1:format=rgb0");
    }
}

TEST(flat_pictures_stay_exactly_flat)
{
    static const int cases[][4] = {
        {720, 480, 640, 480}, {3840, 2160, 192, 108}, {33, 17, 200, 90}, {16384, 2, 1, 1}, {2, 16384, 1, 1}};
    EACH(c, cases) {
        const bool large = (*c)[0] == 3840;
        for (int k = 0; k < (large ? 1 : 6); k++) {
            const char *graph = text("scale_cuvf=%d:%d:interp_algo=%s", (*c)[2], (*c)[3], kernels[(k + 2) % 6]);
            const size_t mark = resource_mark();
            trying("%s", graph);
            CHECK_FRAMES(filtered(graph, to_gpu(flat_frame("nv12", (*c)[0], (*c)[1], 126, 128, 128))),
                         flat_frame("nv12", (*c)[2], (*c)[3], 126, 128, 128), 0);
            if (!large)
                CHECK_FRAMES(filtered(graph, to_gpu(flat_frame("p016", (*c)[0], (*c)[1], 65533, 1, 43691))),
                             flat_frame("p016", (*c)[2], (*c)[3], 65533, 1, 43691), 0);
            release_since(mark);
        }
    }
}

TEST(overshoot_is_clamped_not_wrapped)
{
    AVFrame *in = flat_frame("nv12", 1920, 36, 0, 128, 128);
    EACH_SAMPLE(in, 0, x, y)
        set_sample(in, 0, x, y, x < 960 ? 0 : 255);
    const AVFrame *out = filtered("scale_cuvf=640:12:flags=lanczos", to_gpu(in));
    CHECK_EQUAL(sample(out, 0, 321, 5), 255);
    CHECK_EQUAL(sample(out, 0, 318, 5), 0);
    for (int x = 320; x < 640; x++)
        CHECK(sample(out, 0, x, 5) > 200);
}

TEST(last_columns_are_written_at_every_width)
{
    static const char *const changes[] = {"format=nv12", "format=yuv420p", "format=bgr0", "out_color_matrix=bt709"};
    for (int width = 264; width <= 290; width++) {
        const size_t mark = resource_mark();
        check_against_reference(scene_frame("nv12", 400, 6, width), width, 4, "bicubic", "");
        EACH(change, changes)
            check_against_reference(scene_frame("p010", width, 4, width), width, 4, "bicubic", text(":%s", *change));
        release_since(mark);
    }
}

/* to_gpu() pads the pool as H.264 does, to 1088 rows. */
TEST(rows_come_from_the_frame_not_its_pool)
{
    const AVFrame *out = filtered("scale_cuvf=iw/2:ih", to_gpu(flat_frame("nv12", 64, 1080, 90, 100, 110)));
    CHECK_FRAMES(out, flat_frame("nv12", 32, 1080, 90, 100, 110), 0);
}

TEST(fine_stripes_do_not_alias)
{
    for (int vertical = 0; vertical < 2; vertical++) {
        AVFrame *in = flat_frame("nv12", vertical ? 3840 : 90, vertical ? 90 : 2160, 0, 128, 128);
        EACH_SAMPLE(in, 0, x, y)
            set_sample(in, 0, x, y, (vertical ? x : y) % 2 ? 235 : 16);
        const AVFrame *out = filtered(vertical ? "scale_cuvf=426:10" : "scale_cuvf=10:240", to_gpu(in));
        EACH_SAMPLE(out, 0, x, y)
            CHECK_NEAR(sample(out, 0, x, y), 125.5, 0.5);
    }
}

TEST(dither_keeps_the_mean_and_exact_values)
{
    static const char *const graphs[] = {"scale_cuvf=format=nv12", "scale_cuvf=32:32:format=yuv420p",
                                         "scale_cuvf=format=nv12:out_color_matrix=bt709"};
    EACH(graph, graphs) {
        for (int code = 512; code <= 516; code++) {
            trying("%s on %d", *graph, code);
            const bool mixes = strstr(*graph, "matrix");
            const AVFrame *out = filtered(*graph, to_gpu(flat_frame("p010", 64, 64, code, mixes ? 512 : code, 512)));
            CHECK_EQUAL(component_mean(out, 0), code / 4.0);
            CHECK_EQUAL(component_mean(out, 1), mixes ? 128 : code / 4.0);
            EACH_SAMPLE(out, 0, x, y)
                CHECK_NEAR(sample(out, 0, x, y), code / 4.0, 0.75);
        }
    }
    CHECK_FRAMES(filtered("scale_cuvf=format=nv12:dither=none", to_gpu(flat_frame("p010", 16, 16, 514, 513, 515))),
                 flat_frame("nv12", 16, 16, 129, 128, 129), 0);
}

TEST(unused_low_bits_are_ignored)
{
    AVFrame *in = flat_frame("p016", 32, 8, 0xEBEB, 0x803F, 0x803F);
    in->format = AV_PIX_FMT_P010;
    CHECK_FRAMES(filtered("scale_cuvf=16:4", to_gpu(in)), flat_frame("p010", 16, 4, 943, 512, 512), 0);
}

TEST(full_range_bt709_comes_back_from_rgb)
{
    AVFrame *rgb = flat_frame("rgb0", 16, 16, 192, 64, 32);
    AVFrame *yuv = filtered("scale_cuvf=format=nv12:out_color_matrix=bt709:out_range=pc", to_gpu(rgb));
    CHECK_FRAMES(yuv, flat_frame("nv12", 16, 16, 89, 97, 193), 0);
    CHECK_FRAMES(filtered("scale_cuvf=format=rgb0", to_gpu(yuv)), rgb, 2);
}

TEST(a_matrix_change_does_not_blur_chroma)
{
    AVFrame *in = tag_sdr(scene_frame("p010", 64, 48, 3), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    const AVFrame *back = filtered("scale_cuvf=out_color_matrix=bt601,scale_cuvf=out_color_matrix=bt709", to_gpu(in));
    CHECK_FRAMES(back, in, 1);
}

TEST(lanczos_agrees_with_zscale_on_footage)
{
    require_filter("zscale");
    for (int i = 0; footage(i); i++) {
        const size_t mark = resource_mark();
        trying("%s", footage(i));
        AVFrame *in = clip_frame(footage(i), "yuv420p", 0);
        if (in->width % 2 == 0 && in->height % 2 == 0) {
            const char *size = text("w=%d:h=%d", in->width / 6 * 4, in->height / 6 * 4);
            const AVFrame *ours = filtered(text("scale_cuvf=%s:flags=lanczos", size), to_gpu(in));
            CHECK(difference(ours, filtered(text("zscale=%s:f=lanczos", size), in)).luma_psnr >= 50);
        }
        release_since(mark);
    }
}
