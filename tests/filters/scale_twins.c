/* The twins of scale and zscale against the stock filters, on footage and in what random jobs do not reach. */
#include <libavutil/mastering_display_metadata.h>

#include "plugin/quirks.h"
#include "tests/auto/twin_cases.h"
#include "tests/support/graph.h"
#include "video/video.h"

/* Stock refuses to convert from or to a tag that is unspecified, so both sides are always named. With AVX-512,
 * zimg 3.0.4 garbles some columns when it shrinks by a little over 2. */
DRAWN_VALUES({"zscale.w", ""}, {"zscale.h", ""}, {"zscale.size", "96x64|48x44|200x120"},
             {"!zscale.matrixin", "709|470bg|2020_ncl"}, {"!zscale.matrix", "709|709|170m|2020_ncl|ycgco"},
             {"!zscale.transferin", "709|709|iec61966-2-1"},
             {"!zscale.transfer", "709|709|601|bt470m|smpte2084|arib-std-b67"}, {"!zscale.primariesin", "709"},
             {"!zscale.primaries", "709|709|2020|smpte432"}, {"zscale.npl", "100|203"}, {"zscale.param_a", "0.33|2"},
             {"zscale.param_b", "0.33|0.75"})
TWIN_FACTS({"tonemap", .is_left_out = true})

#define TO_LIGHT "zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,"
/* Exact curves, since the approximate ones depend on the CPU where colours are out of range. */
#define FROM_LIGHT ",zscale=t=bt709:m=bt709:r=tv:agamma=0"

static Frames *run(const char *graph, AVFrame *const *inputs, int count, bool automatic)
{
    set_variable("CUVF_AUTO_ALWAYS", "1");
    set_variable("CUVF_AUTO", automatic ? "1" : "0");
    clear_log();
    Frames *outputs = filtered_frames(graph, inputs, 0, count);
    set_variable("CUVF_AUTO", "0");
    return outputs;
}

static void check_twin(const char *graph, AVFrame *const *inputs, int count, double decibels)
{
    const Frames *stock = run(graph, inputs, count, false);
    const Frames *ours = run(graph, inputs, count, true);
    CHECK(logged("Left on the CPU: nothing."));
    for (int i = 0; i < count; i++) {
        const Video tags[] = {video_of_frame(ours->at[i]), video_of_frame(stock->at[i])};
        CHECK(!memcmp(&tags[0], &tags[1], sizeof(Video)));
        CHECK_EQUAL(ours->at[i]->pts, stock->at[i]->pts);
        CHECK_AT_MOST(decibels, difference(ours->at[i], stock->at[i]).psnr);
    }
}

/* The middle of a clip, or NULL past the last. */
static AVFrame *piece_of_footage(int index, const char *format)
{
    return footage(index) ? filtered("crop='min(iw,128)':'min(ih,96)'", clip_frame(footage(index), format, 0)) : NULL;
}

static AVFrame *as_sdr(AVFrame *frame)
{
    frame->color_primaries = AVCOL_PRI_BT709;
    frame->color_trc = AVCOL_TRC_BT709;
    return tag_sdr(frame, AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
}

static void check_on(AVFrame *in, const char *clip, const char *const *graphs, double decibels)
{
    for (const char *const *graph = graphs; *graph; graph++) {
        trying("%s on %s", *graph, clip);
        check_twin(*graph, &in, 1, decibels);
    }
}

TEST(scales_kernels_and_positions_on_footage)
{
    static const char *const graphs[] = {"scale=90:60:flags=gauss",
                                         "scale=90:60:flags=sinc",
                                         "scale=170:96:flags=bicublin",
                                         "scale=90:130:flags=experimental:param0=0.5",
                                         "scale=64:48:param0=0.33:param1=0.33",
                                         "scale=90:60:flags=lanczos:param0=4.5",
                                         "scale=90:60:in_h_chr_pos=0:out_h_chr_pos=0:out_v_chr_pos=64",
                                         NULL};
    for (int i = 0; i < 2; i++)
        check_on(piece_of_footage(i, "yuv420p"), footage(i), graphs, 48);
}

TEST(scale_follows_time_as_stock_does)
{
    AVFrame *in = piece_of_footage(0, "yuv420p");
    check_twin("scale=100+4*n:80+100*t:eval=frame", &in, 3, 48);
    check_twin("scale=iw*(1+t):-2:eval=frame,crop=64:48", &in, 3, 48);
}

TEST(scale_follows_a_reference_as_stock_does)
{
    if (!STOCK_SCALE_COUNTS_FROM_ONE)
        skip("needs FFmpeg 7.1");
    AVFrame *inputs[] = {piece_of_footage(0, "yuv420p"), flat_frame("rgb24", 200, 100, 0, 0, 0)};
    check_twin("scale=rw/2:-2", inputs, 3, 48);
    check_twin("hflip,split[a][b];[b]transpose[c];[a][c]scale=rw:rh", inputs, 3, 48);
}

TEST(scale_converts_colours_as_stock_does)
{
    if (!STOCK_SCALES_BY_FRAME_TAGS)
        skip("needs FFmpeg 8.0");
    AVFrame *in = as_sdr(piece_of_footage(0, "yuv420p10"));
    check_twin("scale=90:60:out_primaries=bt2020:out_transfer=smpte2084", &in, 2, 48);
    in->color_primaries = AVCOL_PRI_UNSPECIFIED;
    check_twin("scale=in_transfer=srgb:out_primaries=smpte170m", &in, 1, INFINITY);
}

TEST(zscale_on_footage)
{
    static const char *const sdr[] = {
        "zscale=64:48",
        "zscale=w=200:h=-2:f=lanczos:param_a=4.5",
        "zscale=90:60:f=spline16:m=470bg",
        "zscale=f=point:r=pc",
        "zscale=c=topleft:m=chroma-derived-nc",
        "zscale=200:60:p=2020:m=2020_cl",
        "zscale=p=2020:t=arib-std-b67:m=ictcp:agamma=0",
        "zscale=t=log316:d=error_diffusion",
        "zscale=p=smpte428,format=gbrp12",
        "zscale=t=linear:agamma=0,format=gbrpf32le,zscale=64:48:t=709:m=709:agamma=0,format=yuv420p",
        NULL};
    static const char *const hdr[] = {"zscale=t=linear:npl=100,format=yuv420p",
                                      "zscale=t=709:p=709:m=709:agamma=0,format=yuv420p",
                                      "zscale=tin=arib-std-b67:t=smpte2084", NULL};
    require_filter("zscale");
    for (int i = 0; i < 2; i++)
        check_on(as_sdr(piece_of_footage(i, "yuv420p")), footage(i), sdr, 48);
    int hdr_clips = 0;
    for (int i = 0; footage(i) && hdr_clips < 2; i++) {
        AVFrame *in = strstr(footage(i), "/hdr10") ? piece_of_footage(i, "yuv420p10") : NULL;
        if (in)
            check_on(tag_hdr(in, AVCOL_TRC_SMPTE2084), footage(i), hdr, 48);
        hdr_clips += in != NULL;
    }
    CHECK(hdr_clips);
}

TEST(the_recipe_in_its_usual_forms)
{
    static const char *const graphs[] = {
        TO_LIGHT "tonemap=hable:desat=0" FROM_LIGHT ",format=yuv420p",
        TO_LIGHT "tonemap=mobius:param=0.5" FROM_LIGHT ",format=nv12",
        TO_LIGHT "tonemap=gamma:peak=20" FROM_LIGHT ",format=p010",
        TO_LIGHT "tonemap=clip" FROM_LIGHT ":w=iw/2:h=-2,format=yuv420p",
        TO_LIGHT "tonemap=linear" FROM_LIGHT ":s=200x120:f=bicubic,format=yuv420p10",
        TO_LIGHT "tonemap=hable" FROM_LIGHT ",scale=64:-2:flags=lanczos:out_color_matrix=bt709,format=yuv420p",
        "zscale=64:48:tin=smpte2084:t=linear:npl=250,tonemap=reinhard" FROM_LIGHT ":p=709,format=yuv420p",
        "zscale=t=linear,format=gbrpf32le,zscale=96:72:p=709,tonemap=hable" FROM_LIGHT ",format=yuv420p",
        "zscale=t=linear,tonemap=hable,format=rgb24",
        NULL};
    require_filter("zscale");
    for (int transfer = 0; transfer < 2; transfer++) {
        const char *clip = source_path(transfer ? "samples/clips/hlg.mp4" : "samples/clips/hdr10.mp4");
        AVFrame *in = copy_frame(filtered("crop=128:96", clip_frame(clip, "yuv420p10", 0)));
        if (!transfer)
            av_content_light_metadata_create_side_data(in)->MaxCLL = 600;
        check_on(in, clip, graphs, 40);
    }
}
