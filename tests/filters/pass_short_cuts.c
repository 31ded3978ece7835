/* The kernels that stand in for the general ones: that each takes the jobs it is for, and gives the right picture. */
#include <libavutil/imgutils.h>

#include "engine/pass/matrix_resampling.h"
#include "hwctx/driver.h"
#include "tests/reference/planes.h"
#include "tests/support/pass_rig.h"

#define ROW_ALIGNMENT 32
#define PADDING 0xA5

/* A frame of any format in one block, which has no room to spare. */
typedef struct Block {
    uint8_t *planes[4];
    int pitches[4];
    int size;
} Block;

static Block block_of(const AVFrame *frame)
{
    Block block = {.size = av_image_get_buffer_size(frame->format, frame->width, frame->height, ROW_ALIGNMENT)};
    av_image_fill_arrays(block.planes, block.pitches, memset(scratch(block.size), PADDING, block.size), frame->format,
                         frame->width, frame->height, ROW_ALIGNMENT);
    av_image_copy(block.planes, block.pitches, (const uint8_t **)frame->data, frame->linesize, frame->format,
                  frame->width, frame->height);
    return block;
}

typedef struct Upload {
    GpuStream *stream;
    GpuBuffer buffer;
} Upload;

static void free_upload(void *resource)
{
    Upload *upload = resource;
    gpu_buffer_free(upload->stream, &upload->buffer);
}

static GpuPicture uploaded(GpuStream *stream, const AVFrame *frame)
{
    const Block block = block_of(frame);
    GpuPicture picture = {frame->format, frame->width, frame->height};
    Upload *upload = scratch(sizeof(*upload));
    upload->stream = stream;
    at_test_end(free_upload, upload);
    CHECK_OK(gpu_buffer_write(stream, &upload->buffer, block.planes[0], block.size));
    for (int i = 0; i < 4 && block.planes[i]; i++) {
        picture.planes[i] = upload->buffer.address + (block.planes[i] - block.planes[0]);
        picture.pitches[i] = block.pitches[i];
    }
    return picture;
}

/* Also checks that nothing is written between the rows of `out`. */
static void run_given_pass(PassRig *rig, const Pass *pass, const AVFrame *in, AVFrame *out)
{
    Block block = block_of(out);
    CHECK_OK(gpu_begin(&rig->stream));
    const GpuPicture pictures[] = {uploaded(&rig->stream, in), uploaded(&rig->stream, out)};
    rig->plan.count = 0;
    CHECK_OK(pass_plan(&rig->runner, &rig->plan, pass, &pictures[0], &pictures[1]));
    for (const Launch *launch = rig->plan.at; launch < rig->plan.at + rig->plan.count; launch++)
        CHECK_OK(gpu_launch(&rig->stream, launch->kernel, launch->grid, launch->params));
    CHECK_OK(
        DRIVER_CALL(NULL, cuMemcpyDtoHAsync, block.planes[0], pictures[1].planes[0], block.size, rig->stream.handle));
    CHECK_OK(gpu_end(&rig->stream, DRIVER_CALL(NULL, cuStreamSynchronize, rig->stream.handle)));
    av_image_copy(out->data, out->linesize, (const uint8_t **)block.planes, block.pitches, out->format, out->width,
                  out->height);
    CHECK(!memcmp(block.planes[0], block_of(out).planes[0], block.size));
}

/* Makes `out` from the visible part of `in`. */
static void run_pass(PassRig *rig, const AVFrame *in, AVFrame *out, ResampleKernel kernel)
{
    const Pass pass = {video_of_frame(in), video_of_frame(out), (int)in->crop_left, (int)in->crop_top,
                       .kernel = kernel};
    run_given_pass(rig, &pass, in, out);
}

static const char *last_kernel(const PassRig *rig)
{
    return rig->plan.at[rig->plan.count - 1].kernel->name;
}

static void check_kernel(const PassRig *rig, const char *start)
{
    if (strncmp(last_kernel(rig), start, strlen(start)) != 0)
        FAIL("it takes %s, not %s", last_kernel(rig), start);
}

static AVFrame *tagged(AVFrame *frame, int variant)
{
    frame->chroma_location = 1 + variant % (AVCHROMA_LOC_NB - 1);
    return frame_is_rgb(frame) ? frame
                               : tag_sdr(frame, AVCOL_SPC_BT709, variant % 5 ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG);
}

static int count_differing(const AVFrame *a, const AVFrame *b)
{
    int count = 0;
    EACH_SAMPLE(a, 0, x, y)
        count += sample(a, 0, x, y) != sample(b, 0, x, y);
    return count;
}

static void require_tensor_cores(PassRig *rig)
{
    CHECK_OK(gpu_begin(&rig->stream));
    const int usable = matrix_resampling_runs(NULL);
    CHECK_OK(gpu_end(&rig->stream, FFMIN(usable, 0)));
    if (!usable)
        skip("this GPU has no tensor cores");
}

/* Noise is the worst case for halves. Even so, few samples round the other way. */
TEST(scaling_is_right_with_and_without_tensor_cores)
{
    static const char *const formats[][2] = {
        {"nv12", "nv12"},    {"p010le", "p010le"}, {"yuv420p", "yuv420p"},       {"nv12", "yuv420p"},
        {"yuv420p", "nv21"}, {"p010le", "nv12"},   {"yuv420p10le", "p010le"},    {"rgba", "bgra"},
        {"rgb24", "gbrp"},   {"rgb0", "argb"},     {"yuva444p", "yuva420p10le"}, {"yuyv422", "nv12"}};
    /* Several tiles of each shape, and both widths of group. */
    static const int sizes[][4] = {{701, 100, 233, 33}, {300, 107, 200, 71}, {131, 40, 277, 83}, {1100, 260, 100, 29}};
    PassRig *rigs[] = {new_pass_rig(), new_pass_rig()};
    require_tensor_cores(rigs[0]);
    rigs[1]->runner.keeps_general = true;
    int variant = 0;
    EACH(pair, formats) {
        for (int i = 0; i < (pair - formats < 3 ? 4 : 2); i++, variant++) {
            const int *size = sizes[(variant + variant / 4) % 4];
            const bool sharp = variant % 3 == 0;
            const size_t mark = resource_mark();
            trying("%dx%d %s to %dx%d %s", size[0], size[1], (*pair)[0], size[2], size[3], (*pair)[1]);
            const AVFrame *in = tagged(noise_frame((*pair)[0], size[0], size[1], variant), variant);
            AVFrame *out = tagged(noise_frame((*pair)[1], size[2], size[3], 0), variant + 1);
            const AVFrame *expected = reference_pass(in, out, sharp ? "lanczos" : "bicubic", false, NULL, NULL);
            for (int old = 0; old < 2; old++) {
                run_pass(rigs[old], in, out, sharp ? RESAMPLE_LANCZOS : RESAMPLE_BICUBIC);
                CHECK_EQUAL(!!strstr(last_kernel(rigs[old]), "resample_matrix"), !old);
                CHECK_FRAMES(out, expected, 1);
                CHECK_AT_MOST(count_differing(out, expected), size[2] * size[3] / (frame_depth(out) == 8 ? 32.0 : 8.0));
            }
            release_since(mark);
        }
    }
}

TEST(tensor_cores_follow_a_moving_crop)
{
    static const char *const formats[][2] = {{"nv12", "yuv420p"}, {"yuv420p", "nv12"}, {"p010le", "p010le"}};
    PassRig *rig = new_pass_rig();
    require_tensor_cores(rig);
    EACH(pair, formats) {
        AVFrame *in = tagged(noise_frame((*pair)[0], 100, 70, 1), 1);
        AVFrame *out = tagged(new_frame((*pair)[1], 37, 27), 1);
        for (int left = 2; left < 40; left += 2) {
            trying("%s from column %d", (*pair)[0], left);
            in->crop_left = left;
            in->crop_right = 40 - left;
            in->crop_top = left % 4;
            AVFrame *visible = keep_frame(av_frame_clone(in));
            CHECK_OK(av_frame_apply_cropping(visible, AV_FRAME_CROP_UNALIGNED));
            run_pass(rig, in, out, RESAMPLE_BICUBIC);
            check_kernel(rig, "resample_matrix");
            CHECK_FRAMES(out, reference_pass(visible, out, "bicubic", false, NULL, NULL), 1);
        }
    }
}

TEST(tensor_cores_keep_flat_pictures_flat)
{
    PassRig *rig = new_pass_rig();
    require_tensor_cores(rig);
    for (int i = 0; i < 3 * FIRST_TUNED_KERNEL; i++) {
        const int codes[] = {1023 - i, i, 341 + 7 * i};
        const int width = 19 + 7 * i;
        trying("kernel %d to a width of %d", i / 3, width);
        AVFrame *out = new_frame("p010le", width, 23 + 2 * i);
        run_pass(rig, flat_frame("p010le", 97, 80, codes[0], codes[1], codes[2]), out, i / 3);
        check_kernel(rig, "resample_matrix");
        CHECK_FRAMES(out, flat_frame("p010le", width, out->height, codes[0], codes[1], codes[2]), 0);
    }
}

/* The widths put the right edge in each column of the threads around the last pixel that a warp writes. */
static void check_every_layout(ResampleKernel kernel, const char *kernel_name, int warp_pixels)
{
    static const char *const yuv[] = {"nv12",     "nv21",         "p010le",       "p016le",      "yuv420p",
                                      "yuva420p", "yuv420p10le",  "yuva420p16le", "nv16",        "p210le",
                                      "yuv422p",  "yuva422p10le", "yuv444p",      "yuva444p12le"};
    static const char *const rgb[] = {"bgr0",  "rgba",     "abgr",      "rgb24",   "bgr24",   "gbrp",
                                      "gbrap", "gbrp10le", "gbrap16le", "rgb48le", "bgra64le"};
    PassRig *rig = new_pass_rig();
    int variant = 0;
    EACH(first, yuv) {
        EACH(second, rgb) {
            const size_t mark = resource_mark();
            const int width = warp_pixels - 7 + ++variant % 17;
            const int height = 31 + variant % 9;
            for (int back = 0; back < 2; back++) {
                AVFrame *in = tagged(noise_frame(back ? *second : *first, width, height, variant), variant);
                AVFrame *out = tagged(noise_frame(back ? *first : *second, width, height, 0), variant);
                /* The reference clips the lowest full-range chroma as a scratch picture would, and 4:4:4 has none. */
                if (in->format == AV_PIX_FMT_YUV444P)
                    in->color_range = AVCOL_RANGE_MPEG;
                trying("%dx%d %s %s %s", width, height, *first, back ? "from" : "to", *second);
                run_pass(rig, in, out, kernel);
                CHECK_EQUAL(rig->plan.count, 1);
                check_kernel(rig, strstr(*first, "444") ? "rgb_444" : back ? "from_rgb" : "to_rgb");
                CHECK_FRAMES(out, reference_pass(in, out, kernel_name, false, NULL, NULL), 1);
            }
            release_since(mark);
        }
    }
}

TEST(every_layout_of_yuv_and_rgb_takes_one_launch)
{
    check_every_layout(RESAMPLE_BICUBIC, "bicubic", 120);
}

TEST(with_lanczos_every_layout_takes_one_launch_too)
{
    check_every_layout(RESAMPLE_LANCZOS, "lanczos", 112);
}

static const char *const usual_conversions[][2] = {{"nv12", "bgr0"},     {"bgr0", "nv12"},       {"yuv420p", "rgb24"},
                                                   {"rgb24", "yuv420p"}, {"p010le", "gbrp10le"}, {"gbrp10le", "p010le"},
                                                   {"yuv422p", "rgba"},  {"rgba", "yuv444p"}};

TEST(fields_between_yuv_and_rgb_take_a_launch_each)
{
    PassRig *rig = new_pass_rig();
    int variant = 0;
    EACH(pair, usual_conversions) {
        for (int height = 64; height <= 74; height += 2, variant++) {
            trying("%s to %s, %d rows", (*pair)[0], (*pair)[1], height);
            const int siting = variant + variant / 6;
            const AVFrame *in = tagged(noise_frame((*pair)[0], 125, height, variant), siting);
            AVFrame *out = tagged(new_frame((*pair)[1], 125, height), siting);
            const Pass pass = {video_of_frame(in), video_of_frame(out), .kernel = RESAMPLE_BICUBIC, .by_field = true};
            run_given_pass(rig, &pass, in, out);
            CHECK(height % 4 || (rig->plan.count == 2 && strstr(last_kernel(rig), "rgb")));
            CHECK_FRAMES(out, reference_pass(in, out, "bicubic", true, NULL, NULL), 1);
        }
    }
}

TEST(bars_around_a_conversion_take_one_more_launch)
{
    PassRig *rig = new_pass_rig();
    EACH(pair, usual_conversions) {
        trying("%s to %s", (*pair)[0], (*pair)[1]);
        const AVFrame *in = tagged(noise_frame((*pair)[0], 122, 34, 1), 1);
        const AVFrame *inside = tagged(new_frame((*pair)[1], 122, 34), 1);
        AVFrame *out = tagged(noise_frame((*pair)[1], 144, 44, 2), 1);
        const Pass pass = {video_of_frame(in), video_of_frame(out), .kernel = RESAMPLE_BICUBIC,
                           .bars = {.left = 16, .top = 4, .right = 6, .bottom = 6}, .bar_colour = {0, 0, 0, 255}};
        run_given_pass(rig, &pass, in, out);
        CHECK(rig->plan.count == 2 && strstr(rig->plan.at[0].kernel->name, "rgb"));
        const AVFrame *expected = reference_pass(in, inside, "bicubic", false, NULL, NULL);
        for (int c = 0; c < 3; c++) {
            const int block = 144 / component_width(out, c);
            const int black = frame_is_rgb(out) ? 0 : (c ? 128 : 16) << (frame_depth(out) - 8);
            EACH_SAMPLE(out, c, x, y) {
                const int column = x - 16 / block;
                const int row = y - 4 / block;
                if (column < 0 || row < 0 || column >= 122 / block || row >= 34 / block)
                    CHECK_EQUAL(sample(out, c, x, y), black);
                else
                    CHECK_NEAR(sample(out, c, x, y), sample(expected, c, column, row), 1);
            }
        }
    }
}

/* The widths leave whole runs and a part of one, and the crops move the first sample about in its vector. */
TEST(samples_are_taken_out_of_pairs_and_packed_pixels_exactly)
{
    static const char *const formats[][2] = {{"uyvy422", "nv16"},       {"yuyv422", "nv16"},      {"yvyu422", "nv16"},
                                             {"uyvy422", "yuv422p"},    {"yvyu422", "yuv422p"},   {"y210le", "p210le"},
                                             {"nv12", "yuv420p"},       {"nv21", "yuv420p"},      {"argb", "gbrap"},
                                             {"y210le", "yuv422p10le"}, {"p010le", "yuv420p10le"}};
    static const int crops[] = {0, 2, 16};
    PassRig *rig = new_pass_rig();
    EACH(pair, formats) {
        EACH(left, crops) {
            trying("%s to %s from column %d", (*pair)[0], (*pair)[1], *left);
            AVFrame *in = tagged(noise_frame((*pair)[0], 120 + *left, 10, 1), 1);
            AVFrame *out = tagged(noise_frame((*pair)[1], 120, 10, 2), 1);
            in->crop_left = *left;
            run_pass(rig, in, out, RESAMPLE_BICUBIC);
            check_kernel(rig, "convert");
            for (int c = 0; c < av_pix_fmt_desc_get(out->format)->nb_components; c++) {
                const int skipped = *left * component_width(out, c) / out->width;
                EACH_SAMPLE(out, c, x, y)
                    CHECK_EQUAL(sample(out, c, x, y), sample(in, c, skipped + x, y));
            }
        }
    }
}
