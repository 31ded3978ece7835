/* interlace_cuvf, separatefields_cuvf and fieldorder_cuvf, and what all filters for interlaced video promise. */
#include "plugin/frames.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/footage.h"

EXAMPLES({"interlace_cuvf", .held_frames = 1, .changes_frame_count = true},
         {"separatefields_cuvf", .held_frames = 1, .changes_frame_count = true}, {"fieldorder_cuvf"})

KNOWN_DIFFERENCES({"`separatefields` after `xfade` or `framerate`", "(xfade|framerate).*separatefields"},
                  {"`fieldorder`", "fieldorder"}, {"`fieldmatch=ppsrc=1`", "fieldmatch[^,;]*ppsrc='1'"},
                  {"`separatefields` on an odd number of chroma rows",
                   "separatefields.* odd|(separatefields|scale|crop|pad|transpose).*separatefields"},
                  {"`yadif` after a twin that rounds", ",.*yadif|yadif.* pal8", true},
                  {"Decisions after a twin that rounds", ",.*(fieldmatch|decimate|idet)", true})

TWIN_FACTS({"yadif,bwdif,idet,fieldmatch,decimate,interlace,separatefields,fieldorder", .is_exact = true})

static const char *const layouts[][2] = {{"yuv420p", "nv12"}, {"yuv420p", "yuv420p"}, {"yuv444p", "yuv444p"}};

TEST(interlace_equals_the_twin)
{
    EACH(layout, layouts) {
        Frames *film = new_film((*layout)[0], 35, 22, 4, 4);
        film->at[2] = noise_frame((*layout)[0], 35, 22, 1);
        for (int i = 0; i < 6; i++)
            check_like_twins(text("interlace=%s:%d", i % 2 ? "bff" : "tff", i / 2), film, (*layout)[1], 0);
    }
    check_like_twins("interlace=tff:complex", new_film("yuv420p10", 530, 12, 2, 2), "p010", 0);
}

TEST(interlace_says_so_when_it_drops_an_odd_last_frame)
{
    CHECK_EQUAL(all_outputs("interlace_cuvf", new_film("yuv420p", 16, 16, 5, 5))->count, 2);
    CHECK(logged("is dropped") && logged_lines(AV_LOG_WARNING) == 1);
}

TEST(separatefields_gives_the_rows_of_each_field_in_their_order)
{
    EACH(layout, layouts) {
        for (int top_first = 0; top_first < 2; top_first++) {
            const Frames *video = interlaced_from(new_film((*layout)[0], 35, 20, 4, 4), top_first);
            const Frames *out = all_outputs("separatefields_cuvf", frames_on_gpu(video, (*layout)[1]));
            CHECK_EQUAL(out->count, 4);
            for (int n = 0; n < out->count; n++) {
                CHECK(out->at[n]->height == 10 && out->at[n]->pts == n && !frame_is_interlaced(out->at[n]));
                for (int c = 0; c < 3; c++) {
                    EACH_SAMPLE(out->at[n], c, x, y)
                        CHECK_EQUAL(sample(out->at[n], c, x, y),
                                    sample(video->at[n / 2], c, x, 2 * y + (n % 2 == top_first)));
                }
            }
        }
    }
}

static void check_moved(const AVFrame *out, const AVFrame *in, int down)
{
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(out, c, x, y) {
            /* The row that comes into view repeats the nearest of its field. */
            const int row = y - down >= 0 && y - down < rows_ ? y - down : y + down;
            CHECK_EQUAL(sample(out, c, x, y), sample(in, c, x, row));
        }
    }
}

TEST(fieldorder_moves_only_frames_of_the_other_order)
{
    EACH(layout, layouts) {
        Frames video = {.count = 3};
        for (int n = 0; n < video.count; n++) {
            video.at[n] = noise_frame((*layout)[0], 35, 20, n);
            frame_set_fields(video.at[n], n < 2, n == 1);
        }
        for (int top_first = 0; top_first < 2; top_first++) {
            const Frames *out = all_outputs(text("fieldorder_cuvf=%d", top_first), frames_on_gpu(&video, (*layout)[1]));
            for (int n = 0; n < video.count; n++) {
                check_moved(out->at[n], video.at[n], n != !top_first ? 0 : top_first ? -1 : 1);
                CHECK(n == 2 ? !frame_is_interlaced(out->at[n]) : frame_is_top_first(out->at[n]) == top_first);
            }
        }
    }
}

TEST(captions_are_neither_repeated_nor_lost)
{
    static const char *const filters[] = {"yadif_cuvf",          "yadif_cuvf=1",   "bwdif_cuvf",
                                          "separatefields_cuvf", "interlace_cuvf", "fieldmatch_cuvf,decimate_cuvf",
                                          "decimate_cuvf=2"};
    enum { FOR_608 = 0xFC, FOR_708 = 0xFE, OF_608 = 2, TRIPLETS = 5 };
    Frames *video = frames_on_gpu(telecined_from(new_film("yuv420p", 100, 52, 8, 8), true, -1), "nv12");
    int sent[2] = {0};
    for (int n = 0; n < video->count; n++) {
        frame_set_fields(video->at[n], false, true);
        uint8_t *at = av_frame_new_side_data(video->at[n], AV_FRAME_DATA_A53_CC, (size_t)3 * TRIPLETS)->data;
        for (int i = 0; i < TRIPLETS; i++)
            at = mempcpy(at, (uint8_t[]){i < OF_608 ? FOR_608 : FOR_708, sent[i >= OF_608]++, 0}, 3);
    }
    EACH(filter, filters) {
        trying("%s", *filter);
        const Frames *out = all_outputs(*filter, video);
        int seen[2] = {0};
        for (int n = 0; n < out->count; n++) {
            const AVFrameSideData *captions = av_frame_get_side_data(out->at[n], AV_FRAME_DATA_A53_CC);
            CHECK(captions && captions->data[0] == FOR_608);
            for (size_t i = 0; i < captions->size; i += 3)
                CHECK_EQUAL(captions->data[i + 1], seen[captions->data[i] == FOR_708]++);
        }
        CHECK(seen[0] == sent[0] && seen[1] == sent[1]);
    }
}

/* Two frames of broadcast video have more triplets than one can carry, most of them padding. */
TEST(joined_captions_fit_a_frame)
{
    enum { TRIPLETS = 20, BURST = 3 };
    static const struct {
        const char *filter;
        int usual;
    } cases[] = {{"decimate_cuvf", 30}, {"decimate_cuvf=2", 31}, {"interlace_cuvf", 31}};
    Frames *video = frames_on_gpu(new_film("yuv420p", 48, 40, 10, 10), "nv12");
    int sent = 0;
    for (int n = 0; n < video->count; n++) {
        uint8_t *at = av_frame_new_side_data(video->at[n], AV_FRAME_DATA_A53_CC, (size_t)3 * TRIPLETS)->data;
        for (int i = 0; i < TRIPLETS; i++) {
            const bool is_padding = n > BURST && i;
            at = mempcpy(at, (uint8_t[]){is_padding ? 0xFA : 0xFE, is_padding ? 0 : sent++, 0}, 3);
        }
    }
    EACH(each, cases) {
        trying("%s", each->filter);
        const Frames *out = all_outputs(each->filter, video);
        int seen = 0;
        for (int n = 0; n < out->count; n++) {
            const AVFrameSideData *captions = av_frame_get_side_data(out->at[n], AV_FRAME_DATA_A53_CC);
            CHECK_AT_MOST(captions->size, 3 * 31);
            CHECK(n < out->count - 1 || (int)captions->size == 3 * each->usual);
            for (size_t i = 0; i < captions->size; i += 3)
                CHECK(captions->data[i] == 0xFA || captions->data[i + 1] == seen++);
        }
        CHECK_EQUAL(seen, sent);
    }
}

static void keep_memory(void *opaque, uint8_t *data) /* NOLINT(readability-non-const-parameter) */
{
    (void)opaque, (void)data;
}

/* A mapped surface's buffer does not hold its planes. */
static AVFrame *as_decoder_surface(const AVFrame *frame)
{
    static uint8_t handle;
    AVFrame *surface = keep_frame(av_frame_clone(frame));
    av_buffer_unref(&surface->buf[0]);
    CHECK(surface->buf[0] = av_buffer_create(&handle, 1, keep_memory, NULL, AV_BUFFER_FLAG_READONLY));
    return surface;
}

TEST(no_decoder_surface_is_held)
{
    static const char *const filters[] = {"yadif_cuvf",    "bwdif_cuvf",     "idet_cuvf",          "fieldmatch_cuvf",
                                          "decimate_cuvf", "interlace_cuvf", "separatefields_cuvf"};
    const Frames *video = frames_on_gpu(new_film("yuv420p", 48, 40, 6, 6), "nv12");
    EACH(filter, filters) {
        trying("%s", *filter);
        Graph *graph = opened_graph(*filter, video->at);
        Frames out = {0};
        for (int n = 0; n < video->count; n++) {
            const AVFrame *surface = as_decoder_surface(video->at[n]);
            CHECK_OK(graph_send(graph, 0, surface));
            CHECK_OK(graph_collect(graph, 0, &out));
            CHECK_EQUAL(av_buffer_get_ref_count(surface->buf[0]), 1);
        }
        CHECK_FRAMES(to_host(out.at[0]), all_outputs(*filter, video)->at[0], 0);
    }
}
