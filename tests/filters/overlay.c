#include "tests/reference/overlay.h"
#include "tests/auto/twin_cases.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/hwcontext.h>

#include "engine/compose/wide_blend.h"
#include "plugin/frames.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"overlay_cuvf", "x=W/4:y=-2:opacity=0.7", .inputs = 2, .held_frames = 1})

DRAWN_VALUES({"overlay.x", "8|-5|W-w-3|n*4|t*100"}, {"overlay.y", "6|-3|(H-h)/2"})

KNOWN_DIFFERENCES({"`overlay` on 10-bit video with alpha",
                   "overlay[^;]*p10.* (yuva420p|rgba)|format=(yuva420p|rgba).*overlay[^;]*p10"})

static AVFrame *overlaid(const char *arguments, const AVFrame *main, AVFrame *overlay)
{
    AVFrame *out = filtered_from(text("overlay_cuvf=%s", arguments), (AVFrame *[]){to_gpu(main), overlay});
    CHECK_EQUAL(out->format, main->format);
    return out;
}

static AVFrame *with_alpha(AVFrame *frame, int alpha)
{
    EACH_SAMPLE(frame, 3, x, y)
        set_sample(frame, 3, x, y, alpha);
    return frame;
}

/* Noise, with a transparent band and an opaque one. */
static AVFrame *logo(const char *format, int width, int height)
{
    AVFrame *frame = noise_frame(format, width, height, 5);
    for (int i = 0; component_count(frame) == 4 && i < 14 * height && width > 20; i++)
        set_sample(frame, 3, 3 + i % 14, i / 14, i % 14 < 10 ? 0 : UINT16_MAX);
    return frame;
}

/* With the kernel for large overlays, wherever the formats allow it. */
static AVFrame *overlaid_wide(const char *arguments, const AVFrame *main, AVFrame *overlay)
{
    const int least = wide_blend_least_pixels;
    wide_blend_least_pixels = 0;
    AVFrame *out = overlaid(arguments, main, overlay);
    wide_blend_least_pixels = least;
    return out;
}

static void check_exactly(const char *arguments, const AVFrame *main, AVFrame *overlay, const AVFrame *expected)
{
    CHECK_FRAMES(overlaid(arguments, main, overlay), expected, 0);
    CHECK_FRAMES(overlaid_wide(arguments, main, overlay), expected, 0);
}

static void check_against_reference(const AVFrame *main, AVFrame *overlay, Placing placing)
{
    const char *arguments = text("%d:%d:opacity=%g:alpha=%s", placing.x, placing.y, placing.opacity,
                                 placing.premultiplied ? "premultiplied" : "straight");
    trying("%s over %s, %s", av_get_pix_fmt_name(overlay->format), av_get_pix_fmt_name(main->format), arguments);
    const AVFrame *expected = reference_overlay(main, overlay, placing);
    CHECK_FRAMES(overlaid(arguments, main, overlay), expected, 1);
    if (av_pix_fmt_desc_get(main->format)->log2_chroma_h)
        CHECK_FRAMES(overlaid_wide(arguments, main, overlay), expected, 1);
}

TEST(any_format_over_any_format)
{
    static const char *const overlays[] = {"rgba", "bgra", "argb",    "yuva420p", "yuva444p", "yuva444p10",
                                           "nv12", "p010", "yuv444p", "rgb24",    "gbrap",    "rgba64"};
    for (int i = 0; native_format(i); i++) {
        const size_t mark = resource_mark();
        const AVFrame *main = tag_sdr(noise_frame(native_format(i), 43, 17, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
        EACH(format, overlays)
            check_against_reference(main, logo(*format, 27, 9), (Placing){6, 4, (format - overlays) % 2 ? 0.6 : 1});
        release_since(mark);
    }
}

TEST(it_may_lie_partly_or_wholly_off_screen)
{
    static const int places[][2] = {{-6, -4}, {30, 12}, {-26, 2}, {42, 16}, {-28, 0}, {44, 0}, {0, 18}, {-2, 10}};
    static const char *const formats[][2] = {
        {"nv12", "rgba"}, {"p010", "yuva420p"}, {"nv12", "nv12"}, {"yuva420p", "bgra"}};
    EACH(pair, formats) {
        const AVFrame *main = noise_frame((*pair)[0], 43, 17, 1);
        EACH(place, places)
            check_against_reference(main, logo((*pair)[1], 27, 9), (Placing){(*place)[0], (*place)[1], 1});
        check_against_reference(main, logo((*pair)[1], 150, 30), (Placing){-2, -2, 1});
        CHECK_FRAMES(overlaid("0/0:1e30", main, logo((*pair)[1], 27, 9)), main, 0);
    }
    check_against_reference(noise_frame("yuv444p", 43, 17, 1), logo("yuva420p", 27, 9), (Placing){-3, 5, 1});
}

TEST(siting_and_range_are_honoured)
{
    static const enum AVChromaLocation sitings[] = {AVCHROMA_LOC_CENTER, AVCHROMA_LOC_TOPLEFT, AVCHROMA_LOC_TOP};
    EACH(siting, sitings) {
        AVFrame *main = tag_sdr(noise_frame("nv12", 80, 16, 1), AVCOL_SPC_BT470BG, AVCOL_RANGE_JPEG);
        main->chroma_location = *siting;
        check_against_reference(main, logo("rgba", 77, 9), (Placing){-4, 4, 1});
        check_against_reference(main, logo("yuva420p", 27, 9), (Placing){6, 4, 1});
    }
}

static AVFrame *premultiplied(const AVFrame *straight)
{
    Planes planes = planes_of(straight);
    for (int c = 0; c < 3; c++) {
        const Plane *plane = &planes.at[c];
        EACH_SAMPLE(straight, c, x, y)
            *value_at(plane, x, y) *= *value_at(&planes.at[3], x * plane->block_x, y * plane->block_y);
    }
    return planes_store(&planes, copy_frame(straight));
}

TEST(half_transparent_white_over_black)
{
    const AVFrame *black = flat_frame("nv12", 16, 8, 16, 128, 128);
    AVFrame *whites[] = {with_alpha(flat_frame("rgba", 16, 8, 255, 255, 255), 128),
                         with_alpha(flat_frame("yuva420p", 16, 8, 235, 128, 128), 128)};
    const AVFrame *grey = flat_frame("nv12", 16, 8, 126, 128, 128);
    EACH(white, whites) {
        check_exactly("0", black, *white, grey);
        AVFrame *weighed = premultiplied(*white);
        check_exactly("alpha=premultiplied", black, weighed, grey);
#if FRAMES_HAVE_ALPHA_MODE
        if (avutil_version() < FRAME_ALPHA_MODE_VERSION)
            continue;
        weighed->alpha_mode = AVALPHA_MODE_PREMULTIPLIED;
        CHECK_FRAMES(overlaid("0", black, weighed), grey, 0);
#endif
    }
}

TEST(graphics_are_converted_to_hdr_and_wide_primaries)
{
    static const struct {
        enum AVColorTransferCharacteristic transfer;
        int white;
    } cases[] = {{AVCOL_TRC_SMPTE2084, 573}, {AVCOL_TRC_ARIB_STD_B67, 721}, {AVCOL_TRC_BT2020_10, 940}};
    EACH(c, cases) {
        AVFrame *main = tag_hdr(scene_frame("p010", 40, 16, 1), c->transfer);
        check_exactly("0", main, flat_frame("bgra", 40, 16, 255, 255, 255),
                      flat_frame("p010", 40, 16, c->white, 512, 512));
        check_exactly("0", main, flat_frame("nv12", 40, 16, 16, 128, 128), flat_frame("p010", 40, 16, 64, 512, 512));
        check_against_reference(main, logo("rgba", 27, 9), (Placing){6, 4, 1});
        check_against_reference(main, premultiplied(logo("rgba", 27, 9)), (Placing){6, 4, 0.8, true});
        check_against_reference(main, scene_frame("yuva420p", 27, 9, 2), (Placing){6, 4, 1});
        check_against_reference(main, tag_hdr(scene_frame("p010", 27, 9, 2), c->transfer), (Placing){6, 4, 0.5});
    }
}

/* Wider than a warp's tiles. At multiples of 8 the overlay is read by vectors, and elsewhere sample by sample. */
TEST(large_overlays_match_the_reference_at_every_alignment)
{
    static const char *const mains[] = {"nv12", "yuv420p", "p010", "yuv420p10"};
    static const char *const overlays[] = {"rgba", "abgr", "yuva420p", "nv12", "p010", "yuva420p10", "yuva444p10"};
    static const int places[][2] = {{0, 0}, {-16, -2}, {8, 2}, {4, 0}, {-10, 2}};
    int turn = 0;
    EACH(format, mains) {
        if (!is_native(*format))
            continue;
        const size_t mark = resource_mark();
        AVFrame *main = tag_sdr(noise_frame(*format, 283, 7, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
        EACH(overlay, overlays) {
            for (int i = 0; i < 3; i++, turn++) {
                const int *place = places[turn % 5];
                main->chroma_location = i == 2 ? AVCHROMA_LOC_TOPLEFT : AVCHROMA_LOC_LEFT;
                check_against_reference(main, logo(*overlay, turn % 2 ? 269 : 304, 5 + i),
                                        (Placing){place[0], place[1], turn % 4 ? 1 : 0.7});
            }
        }
        release_since(mark);
    }
}

TEST(a_large_overlay_leaves_flat_pictures_flat_and_clear_parts_alone)
{
    static const char *const formats[][2] = {{"nv12", "rgba"}, {"yuv420p", "yuva420p"}, {"p010", "bgra"}};
    EACH(pair, formats) {
        trying("%s over %s", (*pair)[1], (*pair)[0]);
        AVFrame *flat = flat_frame((*pair)[0], 267, 4, 101, 90, 171);
        AVFrame *noise = noise_frame((*pair)[0], 267, 4, 1);
        if (pair == formats + 2) {
            tag_hdr(flat, AVCOL_TRC_SMPTE2084);
            tag_hdr(noise, AVCOL_TRC_SMPTE2084);
        }
        const AVFrame *out =
            overlaid_wide("opacity=0.5", flat, with_alpha(flat_frame((*pair)[1], 267, 4, 200, 31, 80), 255));
        CHECK_FRAMES(
            out, flat_frame((*pair)[0], 267, 4, sample(out, 0, 0, 0), sample(out, 1, 0, 0), sample(out, 2, 0, 0)), 0);

        AVFrame *clear = with_alpha(noise_frame((*pair)[1], 267, 4, 2), 0);
        CHECK_FRAMES(overlaid_wide("0", noise, clear), noise, 0);
        /* The last pixel of one warp counts for the first chroma sample of the next. */
        set_sample(clear, 3, 247, 1, 255);
        check_against_reference(noise, clear, (Placing){0, 0, 1});
    }
}

TEST(every_shade_of_graphics_lands_on_its_pq_code)
{
    AVFrame *shades = with_alpha(new_frame("rgba", 256, 8), 255);
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(shades, c, x, y)
            set_sample(shades, c, x, y, y / 2 == c || y / 2 == 3 ? x : 0);
    }
    const AVFrame *main = tag_hdr(new_frame("p010", 256, 8), AVCOL_TRC_SMPTE2084);
    const AVFrame *expected = reference_overlay(main, shades, (Placing){0, 0, 1});
    const AVFrame *out = overlaid_wide("0", main, shades);
    CHECK_FRAMES(out, expected, 1);
    /* An error of 0.04 codes can make at most that share of them round the other way. */
    int missed = 0;
    EACH_SAMPLE(out, 0, x, y)
        missed += sample(out, 0, x, y) != sample(expected, 0, x, y);
    CHECK(missed <= 0.04 * 256 * 8);
}

TEST(hdr_is_tone_mapped_over_sdr)
{
    const AVFrame *main = tag_sdr(scene_frame("nv12", 28, 10, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    AVFrame *hdr = tag_hdr(flat_frame("p010", 28, 10, 600, 480, 540), AVCOL_TRC_SMPTE2084);
    CHECK_FRAMES(overlaid("0", main, hdr), filtered("tonemap_cuvf=peak_nits=1000:dither=none", hdr), 1);
}

TEST(premultiplied_pictures_match_the_reference)
{
    const AVFrame *main = scene_frame("nv12", 40, 16, 1);
    check_against_reference(main, premultiplied(logo("bgra", 27, 9)), (Placing){6, 4, 0.5, true});
    check_against_reference(main, premultiplied(logo("yuva420p", 27, 9)), (Placing){6, 4, 1, true});
}

/* Alpha is even, since the twin's chroma does not weigh all four alphas alike in its last row and column. */
TEST(expressions_and_blends_agree_with_the_twin)
{
    static const char *const cases[] = {"x=n*3-9:y=t*50", "x=y+1:y=(H-h)/2", "main_w-overlay_w-hsub:vsub*n:eval=init",
                                        "4:2:enable='between(n,1,2)'",
                                        "'if(gt(t,0.1),W-w/2,NAN)':3:format=yuv420:alpha=straight"};
    AVFrame *inputs[] = {noise_frame("yuv420p", 40, 20, 1), with_alpha(noise_frame("yuva420p", 12, 8, 2), 100)};
    EACH(arguments, cases) {
        trying("%s", *arguments);
        const Frames *ours = filtered_frames(text("overlay_cuvf=%s", *arguments), inputs, 0, 5);
        const Frames *twin = filtered_frames(text("overlay=%s", *arguments), inputs, 0, 5);
        for (int n = 0; n < 5; n++)
            CHECK_FRAMES(to_host(ours->at[n]), twin->at[n], 1);
    }
}

TEST(opacity_follows_time)
{
    AVFrame *inputs[] = {flat_frame("nv12", 8, 4, 20, 128, 128), flat_frame("nv12", 8, 4, 220, 28, 228)};
    const Frames *out = filtered_frames("overlay_cuvf=eval=init:opacity=t*6.25-0.25", inputs, 0, 7);
    for (int n = 0; n < 7; n++) {
        const int quarters = av_clip(n - 1, 0, 4);
        CHECK_FRAMES(to_host(out->at[n]),
                     flat_frame("nv12", 8, 4, 20 + 50 * quarters, 128 - 25 * quarters, 128 + 25 * quarters), 0);
    }
}

TEST(commands_move_it_and_bad_ones_are_undone)
{
    AVFrame *inputs[] = {scene_frame("nv12", 40, 20, 1), logo("rgba", 12, 8)};
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "overlay_cuvf=eval=init", inputs));
    CHECK_OK(graph_command(graph, "overlay_cuvf", "x", "W-w"));
    CHECK_OK(graph_command(graph, "overlay_cuvf", "opacity", "0.5"));
    CHECK(graph_command(graph, "overlay_cuvf", "x", "W-") < 0);
    CHECK_OK(run_graph(graph, inputs, 0, 1, &out));
    CHECK_FRAMES(to_host(out.at[0]), reference_overlay(inputs[0], inputs[1], (Placing){28, 0, 0.5}), 1);
}

/* Gives the graph the only reference to `main`, after a logo that has ended. */
static AVFrame *given_away(const char *description, AVFrame *main, AVFrame *still, AVFrame **other_output)
{
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, description, (AVFrame *[]){main, still}));
    CHECK_OK(graph_send(graph, 1, still));
    CHECK_OK(graph_send(graph, 1, NULL));
    CHECK_OK(graph_collect(graph, 0, &out));
    CHECK_OK(av_buffersrc_add_frame(graph->sources[0], main));
    for (int i = 0; i < graph->sink_count; i++)
        CHECK_OK(graph_collect(graph, i, &out));
    CHECK_EQUAL(out.count, graph->sink_count);
    CHECK(out.at[0]->hw_frames_ctx->data == av_buffersink_get_hw_frames_ctx(graph->sinks[0])->data);
    *other_output = out.at[1];
    return out.at[0];
}

static void keep_surface(void *opaque, uint8_t *data) // NOLINT(readability-non-const-parameter): FFmpeg's signature
{
    (void)opaque, (void)data;
}

TEST(only_a_frame_of_its_own_is_drawn_on_in_place)
{
    const AVFrame *original = scene_frame("nv12", 40, 22, 1);
    AVFrame *still = logo("rgba", 12, 8);
    const AVFrame *expected = reference_overlay(original, still, (Placing){0, 0, 1});
    AVFrame *other;

    AVFrame *main = to_gpu(original);
    const uint8_t *address = main->data[0];
    AVFrame *out = given_away("overlay_cuvf", main, still, &other);
    CHECK(out->data[0] == address);
    CHECK_FRAMES(to_host(out), expected, 1);

    out = given_away("split[a][b];[a][logo]overlay_cuvf;[b]null", to_gpu(original), still, &other);
    CHECK_FRAMES(to_host(out), expected, 1);
    CHECK_FRAMES(to_host(other), original, 0);

    /* As NVDEC hands out a mapped surface: the samples are not in the frame's buffer, and the pool has more rows. */
    AVFrame *surface = to_gpu(original);
    main = keep_frame(av_frame_clone(surface));
    av_buffer_unref(&main->buf[0]);
    main->buf[0] = av_buffer_create(NULL, 0, keep_surface, NULL, 0);
    CHECK(av_frame_is_writable(main) && ((AVHWFramesContext *)main->hw_frames_ctx->data)->height > 22);
    out = given_away("overlay_cuvf", main, still, &other);
    CHECK_EQUAL(out->height, 22);
    CHECK_FRAMES(to_host(out), expected, 1);
    CHECK_FRAMES(to_host(surface), original, 0);
}

TEST(a_still_is_uploaded_once_until_it_changes)
{
    const AVFrame *main = scene_frame("nv12", 40, 20, 1);
    AVFrame *on_gpu = to_gpu(main);
    AVFrame *inputs[2 * 6];
    for (int n = 0; n < 6; n++) {
        inputs[2 * (ptrdiff_t)n] = on_gpu;
        inputs[2 * n + 1] = logo("rgba", 12, 8);
        if (n >= 4)
            set_sample(inputs[2 * n + 1], 3, 11, 7, 255 - sample(inputs[1], 3, 11, 7));
    }
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "overlay_cuvf", inputs));
    const long before =
        is_emulated() ? emulator_count("cuMemcpy2DAsync_v2") + emulator_count("cuMemcpyHtoDAsync_v2") : 0;
    CHECK_OK(run_graph(graph, inputs, 2, 6, &out));
    if (is_emulated())
        CHECK_EQUAL(emulator_count("cuMemcpy2DAsync_v2") + emulator_count("cuMemcpyHtoDAsync_v2") - before, 2);
    for (int n = 0; n < 6; n++)
        CHECK_FRAMES(to_host(out.at[n]), reference_overlay(main, inputs[2 * n + 1], (Placing){0, 0, 1}), 1);
}

TEST(a_still_looks_the_same_once_its_transparent_surroundings_are_cut)
{
    static const char *const formats[][2] = {
        {"nv12", "bgra"}, {"p010", "yuva420p"}, {"yuv444p", "yuva420p"}, {"nv12", "rgba64"}, {"nv12", "yuva444p"}};
    EACH(pair, formats) {
        trying("%s over %s", (*pair)[1], (*pair)[0]);
        AVFrame *canvas = with_alpha(noise_frame((*pair)[1], 45, pair == formats + 4 ? 600 : 45, 2), 0);
        set_sample(canvas, 3, 13, 27, 200);
        set_sample(canvas, 3, 28, 11, UINT16_MAX - 255);
        set_sample(canvas, 3, 20, 20, 255);
        AVFrame *main = noise_frame((*pair)[0], 44, 40, 1);
        const Frames *out = filtered_frames("overlay_cuvf=2:-4", (AVFrame *[]){main, canvas}, 0, 3);
        CHECK_FRAMES(to_host(out->at[0]), reference_overlay(main, canvas, (Placing){2, -4, 1}), 1);
        CHECK_FRAMES(to_host(out->at[2]), to_host(out->at[0]), 0);
    }
}

TEST(an_empty_canvas_lets_frames_through_untouched)
{
    AVFrame *inputs[] = {to_gpu(scene_frame("nv12", 40, 20, 1)), new_frame("bgra", 40, 20)};
    CHECK(filtered_frames("overlay_cuvf", inputs, 0, 2)->at[1]->data[0] == inputs[0]->data[0]);
}

TEST(bad_options_are_named)
{
    AVFrame *frame = new_frame("p010", 8, 8);
    CHECK_REFUSED("overlay_cuvf=x=iw", frame, "Bad expression x='iw'");
    CHECK_REFUSED("overlay_cuvf=opacity=50%", frame, "Bad expression opacity='50%'");
    CHECK_REFUSED("overlay_cuvf=format=yuv420", frame, "which stays p010");
    overlaid("format=yuv420p10", frame, frame);
}
