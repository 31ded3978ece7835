#include <libavfilter/buffersink.h>
#include <libavutil/mastering_display_metadata.h>

#include "tests/reference/colour.h"
#include "tests/reference/dolby_sample.h"
#include "tests/reference/promised.h"
#include "tests/reference/tonemap.h"
#include "tests/support/graph.h"

static const Space pq = {AVCOL_PRI_BT2020, AVCOL_TRC_SMPTE2084};
static const Space hlg = {AVCOL_PRI_BT2020, AVCOL_TRC_ARIB_STD_B67};

static void check_tags(const AVFrame *out, Space space)
{
    CHECK(out->format == AV_PIX_FMT_P010 && out->colorspace == AVCOL_SPC_BT2020_NCL);
    CHECK(out->color_trc == space.transfer && out->color_primaries == space.primaries);
}

TEST(hlg_keeps_its_light_in_pq)
{
    AVFrame *in = tag_hdr(noise_frame("p010", 46, 26, 1), hlg.transfer);
    const AVFrame *out = filtered("tonemap_cuvf=hable:t=pq:dither=none", in);
    check_tags(out, pq);
    CHECK_FRAMES(out, promised_pass(out, in, "", reference_convert, (Space[]){hlg, pq}), 1);
}

/* BT.2408, section 6.4: the EETF on the largest component, down to 1000 nits. */
static void map_to_1000_nits(const void *space, double rgb[3])
{
    reference_to_nits(pq, rgb);
    const double highest = fmax(FFMAX3(rgb[0], rgb[1], rgb[2]), 1e-9);
    const double gain =
        1000 * reference_tone_curve(&(ToneSettings){0, "bt2390", 0.5, 4000, 1000}, highest / 1000) / highest;
    for (int i = 0; i < 3; i++)
        rgb[i] *= gain;
    reference_from_nits(*(const Space *)space, rgb);
}

TEST(a_brighter_source_goes_through_the_curve)
{
    AVFrame *in = tag_hdr(noise_frame("p010", 46, 26, 1), pq.transfer);
    const Space *const spaces[] = {&pq, &hlg};
    EACH(space, spaces) {
        const AVFrame *out = filtered(text("tonemap_cuvf=t=%d:peak_nits=4000:dither=none", (*space)->transfer), in);
        check_tags(out, **space);
        CHECK_FRAMES(out, promised_pass(out, in, "", map_to_1000_nits, *space), 2);
        CHECK_EQUAL(out->nb_side_data, *space == &pq ? 2 : 0);
    }
}

TEST(sdr_white_lands_at_white_nits)
{
    AVFrame *white = flat_frame("nv12", 16, 16, 235, 128, 128);
    CHECK_FRAMES(filtered("tonemap_cuvf=t=pq:dither=none", white), flat_frame("p010", 16, 16, 573, 512, 512), 0);
    CHECK_FRAMES(filtered("tonemap_cuvf=t=hlg:dither=none", white), flat_frame("p010", 16, 16, 721, 512, 512), 0);
    CHECK_FRAMES(filtered("tonemap_cuvf=t=pq:white_nits=100:dither=none", white),
                 flat_frame("p010", 16, 16, 509, 512, 512), 0);
}

static void check_hdr10_metadata(AVFrameSideData *const *side_data, int count)
{
    CHECK_EQUAL(count, 2);
    CHECK(side_data[0]->type == AV_FRAME_DATA_MASTERING_DISPLAY_METADATA &&
          side_data[1]->type == AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    const AVMasteringDisplayMetadata *display = (const void *)side_data[0]->data;
    CHECK(display->has_luminance && display->has_primaries);
    CHECK_EQUAL(av_q2d(display->max_luminance), 600);
    CHECK_EQUAL(av_q2d(display->min_luminance), 0.005);
    CHECK_EQUAL(av_q2d(display->display_primaries[1][1]), 0.797);
    CHECK_EQUAL(av_q2d(display->white_point[0]), 0.3127);
    CHECK_EQUAL(((const AVContentLightMetadata *)side_data[1]->data)->MaxCLL, 600);
}

TEST(dolby_vision_becomes_hdr10_with_true_metadata)
{
    AVFrame *in = noise_frame("yuv444p10", 46, 26, 1);
    CHECK(attach_dolby_sample(in, 0));
    av_content_light_metadata_create_side_data(in)->MaxCLL = 4000;
    Graph *graph = new_graph();
    Frames frames = {0};
    CHECK_OK(graph_open(graph, "tonemap_cuvf=t=pq:target_nits=600:black_nits=0.005:format=yuv444p16", &in));
#if LIBAVFILTER_VERSION_MAJOR >= 11
    int count;
    AVFrameSideData *const *on_link = (AVFrameSideData *const *)av_buffersink_get_side_data(graph->sinks[0], &count);
    check_hdr10_metadata(on_link, count);
#endif
    CHECK_OK(run_graph(graph, &in, 0, 1, &frames));
    check_hdr10_metadata(frames.at[0]->side_data, frames.at[0]->nb_side_data);

    const Planes out = planes_of(to_host(frames.at[0]));
    double highest = 0;
    for (int i = 0; i < out.width * out.height; i++) {
        double rgb[] = {out.at[0].values[i], out.at[1].values[i], out.at[2].values[i]};
        ycbcr_to_rgb(out.matrix, rgb);
        highest = fmax(highest, FFMAX3(rgb[0], rgb[1], rgb[2]));
    }
    CHECK_NEAR(reference_pq_nits(highest), 600, 1);
}

TEST(bad_options_are_named)
{
    AVFrame *in = new_frame("p010", 16, 16);
    CHECK_REFUSED("tonemap_cuvf=target_nits=600", in, "needs transfer=pq");
    CHECK_REFUSED("tonemap_cuvf=t=pq:target_nits=5", in, "at least 100");
    CHECK_REFUSED("tonemap_cuvf=peak_detect=1:peak_nits=1000", in, "or peak_detect");
}
