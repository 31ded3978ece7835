#include <libavfilter/buffersrc.h>
#include <libavutil/avstring.h>
#include <libavutil/opt.h>

#include "tests/auto/twin_cases.h"
#include "tests/reference/glyphs.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"subtitles_cuvf", "%s/tests/text/line.srt", .changes_flat_pictures = true})

DRAWN_VALUES({"!subtitles.filename", "%s/tests/auto/line.srt|%s/tests/text/line.ass"},
             {"subtitles.force_style", "FontSize=40,PrimaryColour=&H00FFFF|FontName=No Such Font,Bold=1"},
             {"subtitles.fontsdir", "absent"}, {"subtitles.stream_index", ""})

#define CUE "1\n00:00:00,000 --> 00:00:01,000\n"
#define LARGE ":force_style=FontSize=70"

static const char *saved(const char *name, const char *contents)
{
    return temporary_file(name, contents, strlen(contents));
}

/* A script for 160x90 pixels, with events of the form "START,END,TEXT". */
static const char *ass_file(const char *header, const char *font, const char *events)
{
    char *lines = av_strireplace(text("\n%s", events), "\n", "\nDialogue: 0,");
    at_test_end(av_free, lines);
    char *styled = av_strireplace(lines, "|", ",Default,,0,0,0,,");
    at_test_end(av_free, styled);
    return saved("script.ass",
                 text("[Script Info]\nScriptType: v4.00+\nPlayResX: 160\nPlayResY: 90\n%s\n[V4+ Styles]\n"
                      "Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, Outline, Shadow, Alignment\n"
                      "Style: Default,%s,20,&H00FFFFFF,&H00000000,0,0,7\n\n[Events]\n"
                      "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text%s\n",
                      header, font, styled));
}
#define ALWAYS "0:00:00.00,1:00:00.00|"
#define SQUARE "{\\p1}m 0 0 l 40 0 40 40 0 40"

static const char *test_fonts(void)
{
    return text(":fontsdir=%s", source_path("tests/text/fonts"));
}

static AVFrame *ours(const char *arguments, AVFrame *in)
{
    return filtered(text("subtitles_cuvf=%s", arguments), in);
}

/* The twin weighs chroma as if it were centred. */
static AVFrame *scene(const char *format)
{
    AVFrame *frame = scene_frame(format, 160, 90, 1);
    frame->chroma_location = AVCHROMA_LOC_CENTER;
    return frame;
}

/* The twin truncates after each of its layers. */
#define TWIN_TOLERANCE 3

/* Where the twin has no `shaping` option, it always shapes simply. */
static const char *shaped_like_twin(const char *arguments)
{
    require_filter("subtitles");
    const AVClass *twin = avfilter_get_by_name("subtitles")->priv_class;
    return av_opt_find(&twin, "shaping", NULL, 0, AV_OPT_SEARCH_FAKE_OBJ) ? arguments
                                                                          : text("%s:shaping=simple", arguments);
}

static void check_like_twin(const char *arguments, AVFrame *in)
{
    trying("%s", arguments);
    const AVFrame *drawn = ours(shaped_like_twin(arguments), in);
    const AVFrame *twin = filtered(text("subtitles=%s", arguments), in);
    CHECK(difference(twin, in).largest > 50);
    CHECK_FRAMES(drawn, twin, TWIN_TOLERANCE);
}

TEST(files_as_people_save_them_draw_as_the_twin_draws_them)
{
    static const char *const files[][3] = {
        {"plain.srt", CUE "Caf\u00e9 <i>au</i> <font color=\"#ff8000\">lait</font>\n", ""},
        {"with spaces.srt",
         "\xef\xbb\xbf"
         "1\r\n00:00:00,000 --> 00:00:01,000\r\nTwo\r\nlines\r\n\r\n",
         ""},
        {"no end.srt", CUE "No line end", ""},
        {"western.srt", CUE "\x93\x43\x61\x66\xe9\x94\n", ":charenc=CP1252"},
        {"cyrillic.srt", CUE "\xcf\xf0\xe8\xe2\xe5\xf2\n", ":charenc=CP1251"},
        {"rtl.srt", CUE "\u05e9\u05dc\u05d5\u05dd 12 \u0645\u0631\u062d\u0628\u0627\n", ""},
        {"web.vtt", "WEBVTT\n\n00:00.000 --> 00:01.000\n<b>Bold</b>\n", ""},
    };
    EACH(file, files)
        check_like_twin(text("%s%s" LARGE, saved((*file)[0], (*file)[1]), (*file)[2]), scene("yuv420p"));
    const char *plain = saved("a.srt", CUE "Some words\n");
    check_like_twin(text("%s:original_size=100x90" LARGE, plain), scene("yuv444p"));
    check_like_twin(text("%s:force_style='FontSize=60,BorderStyle=3,PrimaryColour=&H40FF00FF'", plain),
                    scene("yuv420p"));
}

TEST(encodings_agree)
{
    static const char cue[] = CUE "Caf\xe9\r\n";
    AVFrame *in = scene("nv12");
    const AVFrame *expected = ours(text("%s" LARGE, saved("a.srt", CUE "Caf\u00e9\n")), in);
    CHECK(difference(expected, in).largest > 50);
    CHECK_FRAMES(ours(text("%s:charenc=latin1" LARGE, saved("a.srt", cue)), in), expected, 0);
    const char *marked = saved("a.srt", "\xef\xbb\xbf" CUE "Caf\u00e9\n");
    CHECK_FRAMES(ours(text("%s:charenc=latin1" LARGE, marked), in), expected, 0);
    for (int big = 0; big < 2; big++) {
        uint8_t wide[2 * sizeof(cue)] = {big ? 0xfe : 0xff, big ? 0xff : 0xfe};
        for (size_t i = 0; cue[i]; i++)
            wide[2 + 2 * i + big] = cue[i];
        const char *path = temporary_file("wide.srt", wide, sizeof(wide));
        CHECK_FRAMES(ours(text("%s" LARGE, path), in), expected, 0);
        CHECK_FRAMES(ours(text("%s:charenc=UTF-16" LARGE, path), in), expected, 0);
    }
}

TEST(chinese_and_japanese_draw_or_say_that_a_font_is_missing)
{
    const char *style = text("%s:force_style='FontName=Blocks,FontSize=80'", test_fonts());
    const char *unicode = text("%s%s", saved("a.srt", CUE "\u4e00\u4e8c\u4e09\n"), style);
    const AVFrame *drawn = ours(unicode, scene("yuv420p"));
    const char *legacy = saved("a.srt", CUE "\x88\xea\x93\xf1\x8e\x4f\n");
    CHECK_FRAMES(ours(text("%s:charenc=SHIFT_JIS%s", legacy, style), scene("yuv420p")), drawn, 0);
    CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 0);

    /* No font has these: they are not assigned. */
    ours(saved("a.srt", CUE "\U0003AAAA\U0003AAAB\n"), scene("yuv420p"));
    CHECK(logged("No font has the character U+3AAAA") && logged_lines(AV_LOG_WARNING) == 1);
    check_like_twin(unicode, scene("yuv420p"));
}

TEST(blends_match_arithmetic)
{
    static const char *const formats[] = {"nv12", "p010", "yuv444p16", "bgr0"};
    const char *path = ass_file("YCbCr Matrix: None", "Sans", ALWAYS "{\\pos(51,7)\\c&H0066FF&\\alpha&H33&}" SQUARE);
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *in = tag_sdr(noise_frame(*format, 160, 90, 1), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG);
        Plane coverage = new_coverage(in);
        cover_rectangle(&coverage, 51, 7, 40, 40);
        Planes planes = planes_of(in);
        reference_ink(&planes, &coverage, (const double[]){1, 0.4, 0, 0.8});
        CHECK_FRAMES(ours(path, to_gpu(in)), planes_store(&planes, copy_frame(in)), 1);
    }
}

TEST(the_header_chooses_the_matrix_on_sdr_video_only)
{
    static const struct {
        const char *header;
        double luma_of_red;
    } cases[] = {{"", 16 + 219 * 0.299},
                 {"YCbCr Matrix: TV.601", 16 + 219 * 0.299},
                 {"YCbCr Matrix: TV.709", 16 + 219 * 0.2126},
                 {"YCbCr Matrix: PC.709", 255 * 0.2126},
                 {"YCbCr Matrix: None", 16 + 219 * 0.2126}};
    AVFrame *in = tag_sdr(scene("nv12"), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    EACH(item, cases) {
        trying("%s", item->header);
        const char *path = ass_file(item->header, "Sans", ALWAYS "{\\c&H0000FF&}" SQUARE);
        CHECK_NEAR(sample(ours(path, in), 0, 20, 20), item->luma_of_red, 0.5);
    }
    const char *red = saved("a.srt", CUE "{\\an7}<font color=\"#ff0000\">A</font>\n");
    const char *huge = text("%s%s:force_style='FontName=Blocks,FontSize=200'", red, test_fonts());
    CHECK_NEAR(sample(ours(huge, in), 0, 20, 20), 16 + 219 * 0.2126, 0.5);
    AVFrame *pq = tag_hdr(scene("p010"), AVCOL_TRC_SMPTE2084);
    CHECK_EQUAL(sample(ours(ass_file("YCbCr Matrix: PC.601", "Sans", ALWAYS SQUARE), pq), 0, 20, 20), 573);
}

TEST(alpha_is_drawn_on_only_if_asked)
{
    const char *path = ass_file("", "Sans", ALWAYS "{\\alpha&H66&}" SQUARE);
    AVFrame *in = scene("yuva420p");
    set_sample(in, 3, 20, 20, 55);
    CHECK_EQUAL(sample(ours(path, in), 3, 20, 20), 55);
    CHECK_EQUAL(sample(ours(text("%s:alpha=1", path), in), 3, 20, 20), 55 + 200 * 0.6);
}

static const char *animation(void)
{
    return ass_file("", "Sans",
                    "0:00:00.04,0:00:00.20|{\\bord2\\fad(80,0)}Fades in\n"
                    "0:00:00.12,0:00:00.32|{\\move(-20,40,150,80)\\frz20\\c&H00FF00&\\blur1}Moves\n"
                    "0:00:00.36,0:00:00.48|{\\pos(10,60)\\kf8}Kara{\\kf4}oke");
}

TEST(an_animation_follows_the_twin)
{
    enum { COUNT = 14 };
    const char *path = animation();
    AVFrame *in = scene("yuv420p");
    Frames out[2] = {0};
    for (int i = 0; i < 2; i++) {
        Graph *graph = new_graph();
        CHECK_OK(
            graph_open(graph, i ? text("subtitles=%s", path) : text("subtitles_cuvf=%s", shaped_like_twin(path)), &in));
        CHECK_OK(run_graph(graph, &in, 0, COUNT, &out[i]));
        CHECK_EQUAL(out[i].count, COUNT);
    }
    for (int n = 0; n < COUNT; n++) {
        trying("frame %d", n);
        CHECK_FRAMES(to_host(out[0].at[n]), out[1].at[n], TWIN_TOLERANCE);
        CHECK_EQUAL(difference(to_host(out[0].at[n]), in).largest > 0, n > 1 && n != 8 && n < 12);
    }
}

TEST(every_kind_of_animation_moves_and_time_may_go_back)
{
    static const char *const events[] = {
        "0:00:00.00,0:00:01.00|{\\t(\\fscx300)}Word",
        "0:00:00.00,0:00:01.00|{\\ move(0,0,90,50)}Word",
        "0:00:00.00,0:00:01.00|{\\fade(255,0,0,0,900,900,900)}Word",
        "0:00:00.00,0:00:01.00|{\\2c&HFF&\\K90}Word",
        "0:00:00.00,0:00:01.00|{\\2c&HFF&\\k30}Wo{\\k30}rd",
        "0:00:00.00,0:00:01.00,Default,,0,0,0,Banner;5,Word",
        "0:00:00.00,0:00:01.00|Stays\n0:00:00.40,0:00:01.00|Comes",
        "0:00:00.00,0:00:00.40|Goes",
    };
    AVFrame *in = scene("nv12");
    EACH(event, events) {
        trying("%s", *event);
        Graph *graph = new_graph();
        Frames out = {0};
        CHECK_OK(graph_open(graph, text("subtitles_cuvf=%s", ass_file("", "Sans", *event)), &in));
        for (int i = 0; i < 3; i++) {
            in->pts = i == 1 ? 10 : 5;
            CHECK_OK(graph_send(graph, 0, in));
            CHECK_OK(graph_collect(graph, 0, &out));
        }
        CHECK(difference(to_host(out.at[0]), to_host(out.at[1])).largest > 10);
        CHECK_FRAMES(to_host(out.at[2]), to_host(out.at[0]), 0);
    }
}

TEST(bitmaps_travel_only_when_they_change)
{
    /* A new line sends its bitmaps and their list, a fading one only the list, and a still one nothing. */
    static const int copies[] = {2, 0, 0, 2, 1, 1, 0};
    const char *path = ass_file("", "Sans", "0:00:00.00,0:00:00.10|One\n0:00:00.10,0:00:01.00|{\\fad(100,0)}Two");
    AVFrame *in = to_gpu(scene("nv12"));
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, text("subtitles_cuvf=%s", path), &in));
    EACH(expected, copies) {
        const long before = emulator_count("cuMemcpyHtoDAsync_v2");
        in->pts = expected - copies;
        CHECK_OK(graph_send(graph, 0, in));
        CHECK_OK(graph_collect(graph, 0, &out));
        CHECK_EQUAL(emulator_count("cuMemcpyHtoDAsync_v2") - before, *expected);
    }
}

TEST(a_writable_frame_is_drawn_on_in_place_and_a_shared_one_is_not)
{
    const char *filter = text("subtitles_cuvf=%s", ass_file("", "Sans", ALWAYS SQUARE));
    AVFrame *original = scene("nv12");
    AVFrame *in = to_gpu(original);
    const uint8_t *memory = in->data[0];
    Graph *graph = new_graph();
    Frames out = {0};
    CHECK_OK(graph_open(graph, filter, &in));
    CHECK_OK(av_buffersrc_add_frame(graph->sources[0], in));
    CHECK_OK(graph_collect(graph, 0, &out));
    CHECK(out.at[0]->data[0] == memory);
    CHECK_EQUAL(sample(to_host(out.at[0]), 0, 20, 20), 235);

    Frames drawn = {0}, other = {0};
    in = to_gpu(original);
    CHECK_OK(graph_open(graph = new_graph(), text("split[a][b];[a]%s;[b]null", filter), &in));
    CHECK_OK(av_buffersrc_add_frame(graph->sources[0], in));
    CHECK_OK(graph_collect(graph, 0, &drawn));
    CHECK_OK(graph_collect(graph, 1, &other));
    CHECK_FRAMES(to_host(drawn.at[0]), to_host(out.at[0]), 0);
    CHECK_FRAMES(to_host(other.at[0]), original, 0);
}

TEST(a_change_of_size_is_followed)
{
    const char *path = saved("a.srt", CUE "Words\n");
    AVFrame *in[] = {scene("nv12"), scene_frame("nv12", 201, 131, 2)};
    const Frames *out = filtered_frames(text("subtitles_cuvf=%s" LARGE, path), in, 1, 2);
    for (int i = 0; i < 2; i++)
        CHECK_FRAMES(to_host(out->at[i]), ours(text("%s" LARGE, path), in[i]), 0);
}

TEST(a_missing_font_of_a_style_is_a_warning)
{
    const char *path = ass_file("", "Blocks", ALWAYS "A");
    CHECK_EQUAL(sample(ours(text("%s%s", path, test_fonts()), scene("nv12")), 0, 2, 2), 235);
    CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 0);
    ours(path, scene("nv12"));
    CHECK(logged("no font 'Blocks', so another is used"));
}

TEST(mistakes_are_refused_at_set_up)
{
    const char *good = saved("a.srt", CUE "Words\n");
    const char *latin = saved("a.srt", CUE "Fine\n\n2\n01:02:03,000 --> 01:02:04,000\nCaf\xe9\n");
    static const char unmarked[] = "1\0\n\0"
                                   "0\0"
                                   "0\0:\0";
    const char *const cases[][2] = {
        {"alpha=0", "Name the subtitle file"},
        {"/no/such.srt", "'/no/such.srt': No such file"},
        {saved("a.srt", ""), "is empty"},
        {temporary_file("a.srt", unmarked, sizeof(unmarked)), "UTF-16 with no byte order mark"},
        {source_path("samples/clips/hlg.mp4"), "has no subtitle stream"},
        {text("%s:si=1", good), "stream_index goes from 0 to 0"},
        {latin, "at 1:02:03"},
        {latin, "not UTF-8: set charenc"},
        {text("%s:charenc=ASCII", latin), "not ASCII"},
        {text("%s:charenc=Martian", good), "charenc=Martian"},
        {text("%s:fontsdir=/no/such", good), "fontsdir '/no/such'"},
        {text("%s:force_style=Fontname=No Such Family", good), "no font 'No Such Family'"},
        {text("%s:force_style=Bold", good), "Bad force_style"},
    };
    AVFrame *in = scene("nv12");
    EACH(item, cases)
        check_refused_at_set_up(text("subtitles_cuvf=%s", (*item)[0]), &in, (*item)[1]);
}
