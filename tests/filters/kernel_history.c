/* Earlier frames in kernel_cuvf, and kernels from before it had them. */
#include "tests/support/example.h"
#include "tests/support/kernels.h"

EXAMPLES({"kernel_cuvf", "file=%s/samples/kernels/smear.cu:history=2", .held_frames = 2, .waits_for_gpu = true})

#define COUNT 6

static void check_smear(const char *format, int history)
{
    static const double weights[] = {4, 3, 2, 1};
    AVFrame *in[COUNT], *on_gpu[COUNT];
    for (int n = 0; n < COUNT; n++)
        on_gpu[n] = to_gpu(in[n] = noise_frame(format, 19, 9, n));
    const Frames *out =
        all_to_host(filtered_frames(sample_kernel("smear", text("history=%d", history)), on_gpu, 1, COUNT));
    for (int n = 0; n < COUNT; n++) {
        trying("%s, history=%d, frame %d", format, history, n);
        for (int c = 0; c < 3; c++) {
            EACH_SAMPLE(in[n], c, x, y) {
                double mean = 0;
                for (int age = 0; age < 4; age++)
                    mean += weights[age] / 10 * sample(in[FFMAX(n - FFMIN(age, history), 0)], c, x, y);
                CHECK_NEAR(sample(out->at[n], c, x, y), mean, 0.501);
            }
        }
    }
}

TEST(the_sample_gives_the_weighted_mean_of_earlier_frames)
{
    static const int histories[] = {0, 1, 3, 64};
    EACH(history, histories)
        check_smear("nv12", *history);
    check_smear("p010", 3);
    check_smear("yuv444p", 3);
}

TEST(each_earlier_frame_is_read_by_its_own_tags_and_crop)
{
    AVFrame *limited = tag_sdr(flat_frame("nv12", 16, 8, 16, 128, 128), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    set_sample(limited, 0, 4, 2, 235);
    AVFrame *full = tag_sdr(flat_frame("nv12", 16, 8, 9, 128, 128), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG);
    AVFrame *inputs[] = {to_gpu(limited), to_gpu(full), to_gpu(full)};
    const char *graph = text("crop=8:4:4:2,%s", sample_kernel("smear", "history=1:params='weights=0 1 0 0'"));
    const AVFrame *out = to_host(filtered_frames(graph, inputs, 1, 3)->at[1]);
    const bool is_full = out->color_range == AVCOL_RANGE_JPEG;
    CHECK_EQUAL(sample(out, 0, 0, 0), is_full ? 255 : 235);
    CHECK_EQUAL(sample(out, 0, 1, 0), is_full ? 0 : 16);
}

TEST(raw_kernels_see_them_and_a_new_size_starts_afresh)
{
    static const struct {
        int width, filled;
        const char *firsts;
    } steps[] = {{8, 0, "10 10 10 10"}, {8, 1, "11 10 10 10"}, {8, 2, "12 11 10 10"}, {8, 3, "13 12 11 10"},
                 {8, 3, "14 13 12 11"}, {6, 0, "15 15 15 15"}, {6, 1, "16 15 15 15"}};
    AVFrame *inputs[FF_ARRAY_ELEMS(steps)];
    EACH(step, steps)
        inputs[step - steps] = to_gpu(flat_frame("nv12", step->width, 4, 10 + (int)(step - steps), 128, 128));
    const Frames *out = filtered_frames(test_kernel("tables", "history=3"), inputs, 1, FF_ARRAY_ELEMS(steps));
    EACH(step, steps) {
        trying("%s", step->firsts);
        const AVFrame *frame = out->at[step - steps];
        CHECK(!strcmp(result_text(frame, "firsts"), step->firsts));
        CHECK(result(frame, "history") == 3 && result(frame, "filled") == step->filled);
    }
    CHECK_REFUSED(test_kernel("tables", "history=65"), inputs[0], "out of range");
}

TEST(two_instances_of_one_file_keep_their_own)
{
    AVFrame *inputs[4];
    for (int n = 0; n < 4; n++)
        inputs[n] = to_gpu(flat_frame("nv12", 8, 4, 50 + n, 128, 128));
    const char *graph = text("%s,%s", sample_kernel("smear", "history=2:params=weights=0 0 1 0"),
                             sample_kernel("smear", "params=weights=0 0 1 0"));
    const Frames *out = all_to_host(filtered_frames(graph, inputs, 1, 4));
    for (int n = 0; n < 4; n++)
        CHECK_EQUAL(component_mean(out->at[n], 0), 50 + FFMAX(n - 2, 0));
}

TEST(a_kernel_built_for_the_first_abi_still_runs)
{
    AVFrame *in = to_gpu(flat_frame("nv12", 10, 6, 50, 60, 70));
    CHECK_FRAMES(filtered(test_kernel("first_abi", ""), in), flat_frame("nv12", 10, 6, 53, 60, 70), 0);
    AVFrame *out = run_repeatedly(test_kernel("first_abi", "params=add=20*n"), &in, 3)->at[2];
    CHECK_EQUAL(result(out, "number"), 1024 + 2);
    CHECK_FRAMES(to_host(out), flat_frame("nv12", 10, 6, 90, 60, 70), 0);
    CHECK_REFUSED(test_kernel("first_abi", "history=1"), in, "compile it again");
}
