#include "tests/auto/twin_cases.h"
#include "tests/reference/overlay.h"
#include "tests/reference/promised.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"hstack_cuvf", .inputs = 2, .largest_side = 8192, .held_frames = 1},
         {"vstack_cuvf", .inputs = 2, .largest_side = 8192, .held_frames = 1},
         {"xstack_cuvf", "grid=2x1:grid_tile_size=22x14", .inputs = 2, .held_frames = 1})

DRAWN_VALUES({"xstack.layout", "0_0\\|w0_h0"}, {"xstack.inputs", ""}, {"!xstack.fill", "black|white|orange"},
             {"hstack.inputs", ""}, {"vstack.inputs", ""})

TWIN_FACTS(
    /* The stock stacks write past their buffers unless each input has whole chroma. */
    {"hstack,vstack,xstack", .is_exact = true, .before = "crop=iw-mod(iw\\,2):ih-mod(ih\\,2)"})

typedef struct Arrangement {
    const char *twin, *arguments;
    int sizes[4][2];
} Arrangement;

TEST(stacks_are_exactly_their_twins)
{
    static const Arrangement arrangements[] = {
        {"hstack", "inputs=2", {{64, 20}, {96, 20}}},
        {"hstack", "inputs=4", {{37, 21}, {50, 21}, {1, 21}, {70, 21}}},
        {"hstack", "inputs=2", {{37, 4}, {37, 4}}},
        {"xstack", "2:0_0|9_5:fill=white", {{30, 20}, {7, 9}}},
        {"xstack", "2:9_5|0_16:fill=white", {{7, 9}, {30, 4}}},
        {"vstack", "inputs=3", {{45, 7}, {45, 10}, {45, 2}}},
        {"xstack", "grid=2x2", {{30, 10}, {34, 10}, {20, 6}, {44, 6}}},
        {"xstack", "4:0_0|w0_0|0_h0|w0_h0", {{33, 11}, {40, 11}, {33, 8}, {40, 8}}},
        {"xstack", "3:0_0|10_4|w0+6_h1+2:fill=0x3060C0", {{40, 20}, {50, 12}, {18, 10}}},
        {"xstack", "2:21_5|0_0:fill=black", {{40, 20}, {30, 12}}},
    };
    static const char *const formats[] = {"yuv420p", "yuv444p", "yuva420p", "bgr0"};
    EACH(arrangement, arrangements) {
        EACH(format, formats) {
            AVFrame *inputs[4] = {0};
            AVFrame *on_gpu[4] = {0};
            for (int i = 0; i < 4 && arrangement->sizes[i][0]; i++) {
                inputs[i] = noise_frame(*format, arrangement->sizes[i][0], arrangement->sizes[i][1], i);
                on_gpu[i] = i == 1 ? to_gpu_unaligned(inputs[i]) : to_gpu(inputs[i]);
            }
            trying("%s=%s on %s", arrangement->twin, arrangement->arguments, *format);
            CHECK_FRAMES(filtered_from(text("%s_cuvf=%s", arrangement->twin, arrangement->arguments), on_gpu),
                         filtered_from(text("%s=%s", arrangement->twin, arrangement->arguments), inputs), 0);
        }
    }
}

static AVFrame *cut(const AVFrame *frame, int x, int y, int width, int height)
{
    AVFrame *part = keep_frame(av_frame_clone(frame));
    part->crop_left = x;
    part->crop_top = y;
    part->crop_right = frame->width - x - width;
    part->crop_bottom = frame->height - y - height;
    CHECK_OK(av_frame_apply_cropping(part, AV_FRAME_CROP_UNALIGNED));
    return part;
}

/* `format` and `matrix` are the first input's. */
static void check_tile(const AVFrame *tile, const AVFrame *input, const char *format, const char *matrix)
{
    const char *options = text("size=%dx%d:format=%s:m=%s:r=tv", tile->width, tile->height, format, matrix);
    CHECK_FRAMES(tile, promised_pass(tile, input, options, NULL, NULL), 1);
}

TEST(inputs_of_any_kind_are_converted_to_the_first)
{
    AVFrame *inputs[] = {tag_sdr(scene_frame("nv12", 40, 24, 0), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG),
                         tag_sdr(scene_frame("p010", 40, 24, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG),
                         scene_frame("rgba", 40, 24, 2),
                         tag_sdr(scene_frame("yuv444p", 40, 24, 3), AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG)};
    const AVFrame *out =
        filtered_from("hstack_cuvf=4", (AVFrame *[]){to_gpu(inputs[0]), to_gpu(inputs[1]), inputs[2], inputs[3]});
    CHECK(out->format == AV_PIX_FMT_NV12 && out->colorspace == AVCOL_SPC_BT709);
    for (int i = 0; i < 4; i++) {
        trying("input %d", i);
        check_tile(cut(out, 40 * i, 0, 40, 24), inputs[i], "nv12", "bt709");
    }
}

TEST(sdr_beside_hdr_is_brought_to_203_nits)
{
    AVFrame *inputs[] = {tag_hdr(scene_frame("p010", 24, 12, 0), AVCOL_TRC_SMPTE2084), scene_frame("nv12", 24, 12, 1),
                         flat_frame("nv12", 24, 12, 235, 128, 128)};
    const AVFrame *out = filtered_from("vstack_cuvf=3", inputs);
    CHECK_FRAMES(cut(out, 0, 0, 24, 12), inputs[0], 0);
    CHECK_FRAMES(cut(out, 0, 12, 24, 12),
                 reference_pass(inputs[1], inputs[0], "bicubic", false, reference_graphics, out), 1);
    CHECK_FRAMES(cut(out, 0, 24, 24, 12), flat_frame("p010", 24, 12, 573, 512, 512), 1);
}

TEST(sixty_four_inputs_are_scaled_to_their_tiles)
{
    AVFrame *inputs[64];
    AVFrame *on_gpu[64];
    for (int i = 0; i < 64; i++) {
        inputs[i] = scene_frame(i % 7 == 3 ? "p010" : "nv12", i % 5 ? 36 : 18, i % 5 ? 20 : 10, i);
        on_gpu[i] = to_gpu(inputs[i]);
    }
    const AVFrame *out = filtered_from("xstack_cuvf=grid=8x8:grid_tile_size=18x10", on_gpu);
    CHECK(out->width == 8 * 18 && out->height == 8 * 10);
    for (int i = 0; i < 64; i++) {
        trying("input %d", i);
        check_tile(cut(out, i % 8 * 18, i / 8 * 10, 18, 10), inputs[i], "nv12", "bt601");
    }
}

TEST(tiles_share_their_launches)
{
    static const struct {
        const char *graph;
        int launches;
    } cases[] = {{"xstack_cuvf=grid=4x4", 1}, {"xstack_cuvf=grid=4x4:grid_tile_size=8x4", 2}};
    AVFrame *inputs[16];
    for (int i = 0; i < 16; i++)
        inputs[i] = i ? inputs[0] : to_gpu(scene_frame("nv12", 16, 8, 0));
    EACH(c, cases) {
        const long before = emulator_count("cuLaunchKernel");
        filtered_from(c->graph, inputs);
        CHECK_EQUAL(emulator_count("cuLaunchKernel") - before, c->launches);
    }
}

TEST(shapes_can_be_kept_and_bars_are_black)
{
    AVFrame *inputs[] = {scene_frame("p010", 64, 16, 0), scene_frame("p010", 16, 32, 1)};
    const AVFrame *out = filtered_from("xstack_cuvf=grid_tile_size=32x16:force_original_aspect_ratio=decrease", inputs);
    check_tile(cut(out, 0, 4, 32, 8), inputs[0], "p010", "bt601");
    check_tile(cut(out, 44, 0, 8, 16), inputs[1], "p010", "bt601");
    static const int bars[][4] = {{0, 0, 32, 4}, {0, 12, 32, 4}, {32, 0, 12, 16}, {52, 0, 12, 16}};
    EACH(bar, bars)
        CHECK_FRAMES(cut(out, (*bar)[0], (*bar)[1], (*bar)[2], (*bar)[3]),
                     flat_frame("p010", (*bar)[2], (*bar)[3], 64, 512, 512), 0);
}

TEST(a_taller_stack_keeps_its_matrix)
{
    AVFrame *inputs[] = {noise_frame("nv12", 4, 400, 0), noise_frame("nv12", 4, 600, 1)};
    const AVFrame *out = filtered_from("vstack_cuvf", inputs);
    CHECK_EQUAL(out->colorspace, AVCOL_SPC_SMPTE170M);
    CHECK_FRAMES(cut(out, 0, 0, 4, 400), inputs[0], 0);
    CHECK_FRAMES(cut(out, 0, 400, 4, 600), inputs[1], 0);
}

TEST(an_input_that_changes_size_stays_in_its_tile)
{
    AVFrame *declared[] = {scene_frame("nv12", 20, 12, 0), scene_frame("nv12", 20, 12, 1)};
    AVFrame *sent[] = {declared[0], scene_frame("p010", 44, 30, 2)};
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "hstack_cuvf", declared));
    CHECK_OK(run_graph(graph, sent, 0, 1, &out));
    check_tile(cut(to_host(out.at[0]), 20, 0, 20, 12), sent[1], "nv12", "bt601");
}

TEST(what_does_not_fit_is_refused_at_set_up)
{
    static const char *const cases[][2] = {
        {"hstack_cuvf", "Input 0 is 8 high and input 1 beside it is 6"},
        {"vstack_cuvf", "input 1 is 10 wide and the one above is 8"},
        {"hstack_cuvf=65", "out of range"},
        {"xstack_cuvf=3", "3 inputs need a layout or a grid"},
        {"xstack_cuvf=grid=9x8", "up to 64 inputs"},
        {"xstack_cuvf=layout=0_0|8_0:grid=2x1", "Give either layout"},
        {"xstack_cuvf=3:0_0|8_0", "no place for input 2"},
        {"xstack_cuvf=2:0_0|w2_0", "Bad place 'w2_0'"},
        {"xstack_cuvf=2:0_0|-4_0", "Bad place '-4_0'"},
        {"xstack_cuvf=2:0|8_0", "Bad place '0'"},
        {"xstack_cuvf=2:0_0|8", "Bad place '8'"},
        {"xstack_cuvf=2:0_0|8_0_4x4", "Bad place '8_0_4x4'"},
        {"xstack_cuvf=2:0_0|99999999999999999999+w0_0", "does not fit"},
        {"xstack_cuvf=grid_tile_size=10000x2", "16384"},
        {"xstack_cuvf=fill=blurple", "blurple"},
        {"xstack_cuvf=force_original_aspect_ratio=decrease", "needs grid_tile_size"},
    };
    AVFrame *inputs[] = {new_frame("nv12", 8, 8), new_frame("nv12", 10, 6), new_frame("nv12", 8, 8)};
    EACH(c, cases)
        check_refused_at_set_up((*c)[0], inputs, (*c)[1]);
}
