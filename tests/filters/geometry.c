#include <libavfilter/buffersink.h>
#include <libavutil/display.h>

#include "tests/auto/twin_cases.h"
#include "tests/reference/geometry.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"crop_cuvf", "ceil(iw*3/4):ceil(ih*3/4):(iw-ow)/3+n:ih-oh:exact=1"},
         {"pad_cuvf", "min(iw+22\\,16384):min(ih+6\\,16384):6:2:teal", .changes_flat_pictures = true},
         {"transpose_cuvf", "clock"}, {"hflip_cuvf"}, {"vflip_cuvf"}, {"autorotate_cuvf"})

DRAWN_VALUES({"!crop.out_w", "iw/2|iw-7|64|iw"}, {"!crop.out_h", "ih/2|ih-5|48|ih"},
             {"crop.x", "0|7|500|n*3|t*100|random(0)*20|st(1,ld(1)+3)"}, {"crop.y", "0|5|-9|ih-oh|x/2"},
             {"!pad.width", "iw+20|iw+7|iw*2|iw+2"}, {"!pad.height", "ih+12|ih+5|ih+2"}, {"pad.x", "0|5|(ow-iw)/2|-1"},
             {"pad.y", "0|3|(oh-ih)/2|-1"}, {"pad.aspect", "16/9|1"})

KNOWN_DIFFERENCES({"`crop=exact=1` on deep video", "exact='1'.*(p010le|p10le)|(p010le|p10).*exact='1'"})

TWIN_FACTS({"crop,pad,hflip,vflip,transpose,copy", .is_exact = true})

static const char *with_suffix(const char *twin)
{
    const int length = (int)strcspn(twin, "=");
    return text("%.*s_cuvf%s", length, twin, twin + length);
}

static Frames *run(const char *description, AVFrame *input, int count, AVRational *link_aspect)
{
    Graph *graph = opened_graph(description, &input);
    Frames *out = outputs_for(graph, &input, 0, count);
    *link_aspect = av_buffersink_get_sample_aspect_ratio(graph->sinks[0]);
    return out;
}

static void check_like_twin(const char *twin, AVFrame *input, int count)
{
    trying("%s on %dx%d %s", twin, input->width, input->height, av_get_pix_fmt_name(input->format));
    const size_t mark = resource_mark();
    AVRational aspect;
    const Frames *ours = run(with_suffix(twin), to_gpu(input), count, &aspect);
    const Frames *theirs = run(twin, input, count, &aspect);
    for (int i = 0; i < count; i++) {
        CHECK_FRAMES(to_host(ours->at[i]), theirs->at[i], 0);
        CHECK_EQUAL(ours->at[i]->pts, theirs->at[i]->pts);
        CHECK(!av_cmp_q(ours->at[i]->sample_aspect_ratio, aspect));
    }
    release_since(mark);
}

TEST(every_option_works_as_the_twins_does)
{
    static const char *const twins[] = {"crop",
                                        "crop=31:17",
                                        "crop=31:17:5:3",
                                        "crop=31:17:5:3:exact=1",
                                        "crop=ih:ow/2:keep_aspect=1",
                                        "crop=oh*dar/2:20:y:3*vsub",
                                        "crop=40:20:iw:-5",
                                        "crop=20:10:n*23-9:t*300",
                                        "crop=20:10:'if(isnan(x),3,x+7)':'if(n-1,n,nan)':exact=1",
                                        "pad=100:60",
                                        "pad=101:61:9:5:red",
                                        "pad=iw+30:0:-1:-1:0x20406080",
                                        "pad=oh*2:ih+16:y+3:(oh-ih)/2:white",
                                        "pad=90:50:50:50",
                                        "pad=aspect=1:x=-1:y=-1",
                                        "pad=iw+1:ih+1:(ow-iw)/2:aspect=4:eval=frame",
                                        "pad=ceil(iw/2)*2:ceil(ih/2)*2",
                                        "transpose",
                                        "transpose=1",
                                        "transpose=cclock",
                                        "transpose=3",
                                        "transpose=5",
                                        "transpose=1:landscape",
                                        "transpose=1:portrait",
                                        "hflip",
                                        "vflip",
                                        "hflip=enable='eq(n,1)'",
                                        "vflip=enable='gt(t,0.01)'"};
    static const char *const formats[] = {"yuv420p", "nv12", "yuv444p", "yuva420p", "rgba"};
    EACH(twin, twins) {
        EACH(format, formats) {
            /* Some versions of the twin pad an odd size only if it grows. */
            const int odd = (format - formats) % 2 == 0 && !strstr(*twin, ":0:-1") && !strstr(*twin, "aspect=");
            AVFrame *input = noise_frame(*format, 66 + odd, 34 + odd, 1);
            input->sample_aspect_ratio = (AVRational){4, 3};
            /* The twin swaps U and V where it cuts their pairs apart. */
            if (is_native(*format) && !(strstr(*twin, "exact") && input->format == AV_PIX_FMT_NV12))
                check_like_twin(*twin, input, 3);
        }
    }
}

static void check_planes(const char *description, AVFrame *input, const Planes *expected, int tolerance)
{
    trying("%s on %dx%d %s", description, input->width, input->height, av_get_pix_fmt_name(input->format));
    const AVFrame *actual =
        filtered(text("%s,hwdownload_cuvf=format=%s", description, av_get_pix_fmt_name(input->format)),
                 is_native(av_get_pix_fmt_name(input->format)) ? to_gpu(input) : input);
    CHECK(actual->width == expected->width && actual->height == expected->height);
    CHECK_FRAMES(actual, planes_store(expected, copy_frame(actual)), tolerance);
}

static void check_turns(AVFrame *input)
{
    static const char *const directions[] = {"hflip", "vflip",  "reversal",  "cclock_flip",
                                             "clock", "cclock", "clock_flip"};
    const Planes planes = planes_of(input);
    for (int i = 1; i < 8; i++) {
        Planes turned = planes_turned(&planes, i & 4, i & 1, i & 2);
        const bool resampled = turned.at[1].block_x != planes.at[1].block_x;
        if (resampled) {
            Planes sited = planes_like(new_frame(av_get_pix_fmt_name(input->format), turned.width, turned.height));
            planes_resample(&turned, &sited, "bicubic", false);
            turned = sited;
        }
        check_planes(text("transpose_cuvf=%s", directions[i - 1]), input, &turned, resampled);
    }
}

static void check_format(const char *format, int width, int height)
{
    const size_t mark = resource_mark();
    AVFrame *input = noise_frame(format, width, height, 2);
    const Planes planes = planes_of(input);
    check_turns(input);
    const Planes cropped = planes_cropped(&planes, 3, 1, width - 5, height - 2);
    check_planes("crop_cuvf=iw-5:ih-2:3:1:exact=1", input, &cropped, 0);
    const Planes even = planes_cropped(&planes, 0, 0, width & -planes.at[1].block_x, height);
    const Planes padded = planes_padded(&even, 10, 4, (width | 1) + 21, (height | 1) + 7, (double[]){1, 0.2, 0, 0.6});
    check_planes(text("pad_cuvf=%d:%d:10:4:0xff330099", padded.width, padded.height), input, &padded, 0);
    release_since(mark);
}

TEST(every_format_moves_as_the_reference_does)
{
    for (int i = 0; native_format(i); i++)
        check_format(native_format(i), 37 + i % 2, 19 + i / 2 % 2);
    check_format("rgba64le", 37, 19);
    check_format("gbrap", 37, 19);
    /* These take several blocks each way. */
    check_format("nv12", 550, 141);
    check_format("p010", 277, 134);
}

TEST(every_alignment_is_cropped_and_padded)
{
    AVFrame *input = noise_frame("yuv444p", 70, 5, 3);
    for (int x = 0; x <= 17; x++) {
        check_like_twin(text("crop=%d:3:%d:1", 1 + 3 * x, x), input, 1);
        check_like_twin(text("pad=%d:7:%d:1:red", 70 + 2 * x, x), input, 1);
        check_like_twin("hflip", noise_frame("yuv420p", 1 + 2 * x, 3, 3), 1);
    }
}

TEST(bars_are_coded_as_the_picture_is)
{
    AVFrame *picture = flat_frame("p010", 16, 8, 500, 400, 600);
    const AVFrame *out = filtered("pad_cuvf=32:16:8:4", to_gpu(picture));
    CHECK(sample(out, 0, 0, 0) == 64 && sample(out, 1, 0, 0) == 512 && sample(out, 2, 15, 7) == 512);
    CHECK(sample(out, 0, 8, 4) == 500 && sample(out, 0, 7, 4) == 64 && sample(out, 1, 4, 2) == 400);
    CHECK_EQUAL(sample(filtered("pad_cuvf=32:16:8:4:white", to_gpu(picture)), 0, 0, 0), 940);
    CHECK_EQUAL(sample(filtered("pad_cuvf=32:16:8:4:white", to_gpu(tag_hdr(picture, AVCOL_TRC_SMPTE2084))), 0, 0, 0),
                573);
    picture = tag_sdr(flat_frame("nv12", 16, 8, 9, 9, 9), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG);
    CHECK_EQUAL(sample(filtered("pad_cuvf=32:16:8:4", to_gpu(picture)), 0, 0, 0), 0);
    CHECK_EQUAL(sample(filtered("pad_cuvf=32:16:8:4:lime", to_gpu(picture)), 0, 0, 0), lround(0.7152 * 255));
}

TEST(sizes_that_the_twins_refuse_are_kept)
{
    AVFrame *dot = flat_frame("nv12", 1, 1, 50, 60, 70);
    CHECK_FRAMES(filtered("crop_cuvf", to_gpu(dot)), dot, 0);
    const AVFrame *out = filtered("pad_cuvf=4:4", to_gpu(dot));
    CHECK(sample(out, 0, 0, 0) == 50 && sample(out, 0, 1, 0) == 16 && sample(out, 1, 0, 0) == 60);
    AVFrame *odd = noise_frame("nv12", 9, 7, 1);
    CHECK_FRAMES(filtered("pad_cuvf", to_gpu(odd)), odd, 0);
}

TEST(untagged_video_keeps_its_matrix)
{
    AVFrame *tall = noise_frame("nv12", 8, 600, 1);
    CHECK_EQUAL(filtered("crop_cuvf=8:590", to_gpu(tall))->colorspace, AVCOL_SPC_UNSPECIFIED);
    static const char *const twins[] = {"crop=8:100", "transpose"};
    EACH(twin, twins) {
        CHECK_EQUAL(filtered(with_suffix(*twin), to_gpu(tall))->colorspace, AVCOL_SPC_BT709);
        check_like_twin(*twin, tall, 1);
    }
    AVFrame *low = noise_frame("nv12", 8, 100, 1);
    CHECK_EQUAL(filtered("pad_cuvf=8:600", to_gpu(low))->colorspace, AVCOL_SPC_SMPTE170M);
    check_like_twin("pad=8:600:0:10:red", low, 1);
}

TEST(odd_crop_fields_are_applied_before_a_turn)
{
    static const char *const filters[] = {"hflip_cuvf", "vflip_cuvf", "transpose_cuvf=clock_flip", "pad_cuvf=64:64"};
    EACH(filter, filters) {
        for (int odd = 0; odd < 2; odd++) {
            trying("%s", *filter);
            AVFrame *input = to_gpu(scene_frame("nv12", 44 + odd, 30 + odd, 1));
            input->crop_left = input->crop_bottom = 3;
            input->crop_top = input->crop_right = 1;
            AVFrame *applied = filtered("scale_cuvf", input);
            AVFrame *declared = to_gpu(applied);
            Graph *graph = new_graph();
            Frames out = {0};
            CHECK_OK(graph_open(graph, *filter, &declared));
            CHECK_OK(run_graph(graph, &input, 0, 1, &out));
            CHECK_FRAMES(to_host(out.at[0]), filtered(*filter, declared), 1);
        }
    }
}

TEST(a_stock_crop_gives_a_scaler_the_right_area)
{
    AVFrame *input = noise_frame("nv12", 96, 64, 1);
    CHECK_FRAMES(filtered("crop=40:20:18:10,scale_cuvf=20:10", to_gpu(input)),
                 filtered("scale_cuvf=20:10", to_gpu(filtered("crop=40:20:18:10", input))), 0);
}

TEST(a_crop_that_converts_reads_any_offset)
{
    AVFrame *input = noise_frame("p010", 96, 8, 1);
    for (int x = 2; x < 16; x += 4) {
        const char *crop = text("crop=70:4:%d:2", x);
        CHECK_FRAMES(filtered(text("%s,scale_cuvf=format=nv12", crop), to_gpu(input)),
                     filtered("scale_cuvf=format=nv12", to_gpu(filtered(crop, input))), 0);
    }
}

TEST(commands_move_and_resize_the_crop)
{
    AVFrame *picture = noise_frame("nv12", 64, 32, 1);
    AVFrame *input = to_gpu(picture);
    Graph *graph = opened_graph("crop_cuvf=20:10:0:0", &input);
    static const char *const commands[][2] = {{"x", "12"}, {"w", "30"}, {"h", "99"}, {"y", "("}};
    EACH(command, commands) {
        CHECK_EQUAL(graph_command(graph, "crop_cuvf", (*command)[0], (*command)[1]) < 0, command - commands >= 2);
        CHECK_FRAMES(next_output(graph, input),
                     filtered(text("crop=%d:10:12:0", command > commands ? 30 : 20), picture), 0);
    }
}

TEST(what_does_not_fit_is_refused_at_set_up)
{
    static const char *const cases[][2] = {{"crop_cuvf=66:10", "does not fit"},
                                           {"crop_cuvf=0:10", "does not fit"},
                                           {"crop_cuvf=oh:ow", "does not fit"},
                                           {"crop_cuvf=1e30", "does not fit"},
                                           {"crop_cuvf=8:8:100:0", "x=100"},
                                           {"crop_cuvf=8:8:0:-9", "y=-9"},
                                           {"crop_cuvf=8:8:pos", "pos"},
                                           {"pad_cuvf=62:32", "Cannot pad to 62x32"},
                                           {"pad_cuvf=oh:ow", "Cannot pad"},
                                           {"pad_cuvf=-2:40", "Cannot pad"},
                                           {"pad_cuvf=20000:40", "16384"},
                                           {"pad_cuvf=80:40:t", "'t'"},
                                           {"pad_cuvf=color=nocolour", "nocolour"},
                                           {"transpose_cuvf=sideways", "sideways"}};
    AVFrame *input = to_gpu(new_frame("nv12", 64, 32));
    EACH(item, cases)
        check_refused_at_set_up((*item)[0], &input, (*item)[1]);
}

static AVFrame *with_matrix(AVFrame *frame, double clockwise, bool mirrored)
{
    AVFrameSideData *data = av_frame_new_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX, 9 * sizeof(int32_t));
    CHECK(data);
    av_display_rotation_set((int32_t *)data->data, clockwise);
    av_display_matrix_flip((int32_t *)data->data, mirrored, false);
    return frame;
}

TEST(autorotate_applies_a_matrix_that_keeps_the_size_once)
{
    static const char *const twins[] = {"null", "hflip", "hflip,vflip", "vflip"};
    AVFrame *picture = noise_frame("nv12", 20, 10, 1);
    for (int i = 0; i < 4; i++) {
        const AVFrame *out =
            filtered("autorotate_cuvf,autorotate_cuvf", with_matrix(to_gpu(picture), i & 2 ? 180 : 0, i & 1));
        CHECK_FRAMES(out, filtered(twins[i], picture), 0);
        CHECK(!av_frame_get_side_data(out, AV_FRAME_DATA_DISPLAYMATRIX));
    }
}

TEST(autorotate_takes_a_quarter_turn_from_its_link)
{
    if (LIBAVFILTER_VERSION_MAJOR < 11)
        skip("links have no side data before FFmpeg 8.0");
    static const char *const twins[] = {"transpose=clock", "transpose=cclock_flip", "transpose=cclock",
                                        "transpose=clock_flip"};
    AVFrame *picture = noise_frame("nv12", 20, 10, 1);
    for (int i = 0; i < 4; i++)
        CHECK_FRAMES(filtered("autorotate_cuvf,autorotate_cuvf", with_matrix(to_gpu(picture), i & 2 ? -90 : 90, i & 1)),
                     filtered(twins[i], picture), 0);
}

static void check_too_late(AVFrame *picture, double clockwise, bool mirrored, const char *message)
{
    AVFrame *turned = with_matrix(copy_frame(picture), clockwise, mirrored);
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, "autorotate_cuvf", &picture));
    clear_log();
    CHECK(run_graph(graph, &turned, 0, 1, &out) < 0 && !out.count);
    CHECK(logged(message));
}

TEST(autorotate_names_the_filter_to_use_when_it_learns_too_late)
{
    AVFrame *picture = noise_frame("nv12", 20, 10, 1);
    check_too_late(picture, 90, false, "use transpose_cuvf=clock,");
    check_too_late(picture, -90, false, "use transpose_cuvf=cclock,");
    check_too_late(picture, 90, true, "use transpose_cuvf=cclock_flip,");
    check_too_late(picture, 30, false, "-30.0 degrees");
    const AVFrame *out =
        filtered("transpose_cuvf=clock,sidedata=delete:DISPLAYMATRIX", with_matrix(to_gpu(picture), 90, false));
    CHECK(out->width == 10 && !av_frame_get_side_data(out, AV_FRAME_DATA_DISPLAYMATRIX));
}

TEST(side_data_about_places_is_dropped)
{
    static const char *const filters[] = {"hflip_cuvf", "crop_cuvf=8:8", "pad_cuvf=32:32", "transpose_cuvf"};
    AVFrame *input = to_gpu(new_frame("nv12", 16, 16));
    CHECK(av_frame_new_side_data(input, AV_FRAME_DATA_REGIONS_OF_INTEREST, sizeof(AVRegionOfInterest)));
    EACH(filter, filters)
        CHECK(!av_frame_get_side_data(filtered(*filter, input), AV_FRAME_DATA_REGIONS_OF_INTEREST));
    CHECK(av_frame_get_side_data(filtered("hflip_cuvf=enable=0", input), AV_FRAME_DATA_REGIONS_OF_INTEREST));
}
