#include <time.h>

#include <libavfilter/version.h>

#include "tests/auto/twin_cases.h"
#include "tests/reference/glyphs.h"
#include "tests/support/decimal_commas.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"drawtext_cuvf", "fontfile=%s/tests/text/fonts/blocks.ttf:text=Ai:fontcolor=red@0.8:borderw=1:x=n",
          .changes_flat_pictures = true})

DRAWN_VALUES({"!drawtext.text", "Frame %{n}|AVfi gy|two\nlines||100%"}, {"drawtext.font", "DejaVu Serif|No Such Font"},
             {"drawtext.fontsize", "12|20"}, {"drawtext.x", "5|(w-tw)/2|w-tw-3"}, {"drawtext.y", "4|h-th-4|h-2*lh"},
             {"drawtext.alpha", "0.6"}, {"drawtext.borderw", "1|2"}, {"drawtext.boxborderw", "3"})

KNOWN_DIFFERENCES({"Text", "drawtext"})

#define WHITE ((const double[]){1, 1, 1, 1})

/* In this font, A is a square of the font's size. See tests/text/make-font. */
static const char *in_blocks(const char *options)
{
    return text("drawtext_cuvf=fontfile=%s:fontcolor=white:ft_load_flags=no_hinting:%s",
                source_path("tests/text/fonts/blocks.ttf"), options);
}

static AVFrame *black(int width, int height)
{
    return flat_frame("nv12", width, height, 16, 128, 128);
}

typedef struct Patch {
    double left, top, width, height;
} Patch;

#define MAX_PATCHES 3

static AVFrame *with_white(const AVFrame *frame, const Patch patches[MAX_PATCHES])
{
    Plane coverage = new_coverage(frame);
    for (int i = 0; i < MAX_PATCHES; i++)
        cover_rectangle(&coverage, patches[i].left, patches[i].top, patches[i].width, patches[i].height);
    Planes planes = planes_of(frame);
    reference_ink(&planes, &coverage, WHITE);
    return planes_store(&planes, copy_frame(frame));
}
#define WITH_WHITE(frame, ...) with_white(frame, (const Patch[MAX_PATCHES]){__VA_ARGS__})

static Frames *run_frames(const char *description, AVFrame *input, int count)
{
    return all_to_host(filtered_frames(description, &input, 0, count));
}

static void check_blend(const char *format, enum AVChromaLocation siting)
{
    trying("%s sited %d", format, siting);
    const size_t mark = resource_mark();
    AVFrame *in = tag_sdr(noise_frame(format, 83, 35, 1), AVCOL_SPC_BT709, AVCOL_RANGE_UNSPECIFIED);
    in->chroma_location = siting;
    Planes planes = planes_of(in);
    Plane box = new_coverage(in), shadow = new_coverage(in), letter = new_coverage(in);
    cover_rectangle(&box, -2, 9, 66, 23);
    cover_rectangle(&shadow, 50, 17, 14, 15);
    cover_rectangle(&letter, 47, 16, 16, 16);
    reference_ink(&planes, &box, (const double[]){0, 0.2, 1, 0.6 * 0.9});
    reference_ink(&planes, &shadow, (const double[]){0, 1, 0, 0.9});
    reference_ink(&planes, &letter, (const double[]){1, 0.4, 0, 0.8 * 0.9});
    const char *options = "text=A:x=47:y=16:fontcolor=0xff6600cc:box=1:boxcolor=0x0033ff99:boxborderw=7|1|0|49:"
                          "shadowx=3:shadowy=1:shadowcolor=lime:alpha=0.9";
    CHECK_FRAMES(filtered(in_blocks(options), to_gpu(in)), planes_store(&planes, copy_frame(in)), 1);
    release_since(mark);
}

TEST(blends_match_arithmetic_in_every_format_and_siting)
{
    for (int i = 0; native_format(i); i++)
        check_blend(native_format(i), AVCHROMA_LOC_UNSPECIFIED);
    for (int siting = AVCHROMA_LOC_LEFT; siting < AVCHROMA_LOC_NB; siting++)
        check_blend("p010", siting);
}

TEST(known_levels)
{
    const char *half = in_blocks("text=A:fontcolor=white@0.5");
    CHECK_NEAR(sample(filtered(half, black(8, 8)), 0, 3, 3), 125.5, 0.5);
    const AVFrame *pq = filtered(in_blocks("text=A"), tag_hdr(noise_frame("p010", 7, 7, 1), AVCOL_TRC_SMPTE2084));
    CHECK_FRAMES(pq, flat_frame("p010", 7, 7, 573, 512, 512), 0);
    const AVFrame *hlg = filtered(in_blocks("text=A"), tag_hdr(noise_frame("p010", 7, 7, 1), AVCOL_TRC_ARIB_STD_B67));
    CHECK_FRAMES(hlg, flat_frame("p010", 7, 7, 721, 512, 512), 0);
}

TEST(text_lies_where_the_options_say)
{
    static const struct {
        const char *options;
        Patch patches[MAX_PATCHES];
    } cases[] = {
        {"text=A:x=(w-text_w)/2:y=h-th", {{32, 32, 16, 16}}},
        {"text=A:x=3.25:y=5.5", {{3.25, 5.5, 16, 16}}},
        {"text=A:x=-9:y=40", {{-9, 40, 16, 16}}},
        {"text=A:x=y+1:y=lh:fontsize=h/6", {{11, 10, 8, 8}}},
        {"text=i:y=top_a", {{0, 8, 4, 8}}},
        {"text=i:y=20:y_align=baseline", {{0, 12, 4, 8}}},
        {"text=i:y_align=font:x=font_d", {{4, 8, 4, 8}}},
        {"text=A:x=500:y=-7:fix_bounds=1", {{64, 0, 16, 16}}},
        {"text=A:x=1e30", {{0}}},
        {"text=A:x=0/0", {{0}}},
        {"text=:box=1:boxborderw=4", {{0}}},
        {"text=AA\nA:line_spacing=3:text_align=right", {{0, 0, 32, 16}, {16, 23, 16, 16}}},
        {"text=A\r\nA", {{0, 0, 16, 16}, {0, 20, 16, 16}}},
        {"text=A:boxw=40:boxh=30:text_align=C+B", {{12, 14, 16, 16}}},
        {"text=AA:boxw=20", {{0, 0, 21, 16}}},
        {"text=A\tA:tabsize=3", {{0, 0, 16, 16}, {48, 0, 16, 16}}},
        {"text=A\tA:tabsize=0", {{0, 0, 32, 16}}},
        {"text=A\u05d0\u05d1", {{0, 0, 16, 16}, {16, 12, 16, 4}, {32, 0, 8, 16}}},
        {"text=A\u05d0\u05d1:text_shaping=0", {{0, 0, 24, 16}, {32, 12, 16, 4}}},
        {"text=\u4e8c", {{2, 0, 12, 2}, {0, 8, 16, 2}}},
    };
    AVFrame *in = black(80, 48);
    EACH(item, cases) {
        trying("%s", item->options);
        CHECK_FRAMES(filtered(in_blocks(item->options), in), with_white(in, item->patches), 1);
    }
}

TEST(a_border_surrounds_the_glyph)
{
    const AVFrame *out = filtered(in_blocks("text=A:x=8:y=8:borderw=3:bordercolor=0x808080"), black(32, 32));
    for (int x = 0; x < 32; x++)
        CHECK_EQUAL(sample(out, 0, x, 16), x < 5 || x >= 27 ? 16 : x < 8 || x >= 24 ? 126 : 235);
}

TEST(each_frame_gets_its_own_expressions)
{
    AVFrame *in = black(80, 48);
    const Frames *out = run_frames(in_blocks("text=A:x=3*n:y=t*50:fontsize=8+8*mod(n\\,2):enable=n-2"), to_gpu(in), 5);
    for (int n = 0; n < 5; n++)
        CHECK_FRAMES(out->at[n], n == 2 ? in : WITH_WHITE(in, {3 * n, 2 * n, 8 + n % 2 * 8, 8 + n % 2 * 8}), 1);

    out = run_frames(in_blocks("text=A:x=rand(10\\,20):fontcolor_expr='0x%{eif\\:n*255\\:x\\:2}ffff'"), in, 2);
    CHECK(sample(out->at[1], 0, 9, 4) == 16 && sample(out->at[1], 0, 22, 4) == 235);
    CHECK_NEAR(sample(out->at[0], 0, 22, 4), 16 + 219 * (1 - 0.299), 0.5);
}

TEST(still_text_is_drawn_again_when_one_thing_changes)
{
    static const struct {
        const char *options;
        Patch second;
    } cases[] = {{"text=A:x=n", {1, 0, 16, 16}},
                 {"text=A:y=n", {0, 1, 16, 16}},
                 {"text=A:fontsize=8+8*n", {0, 0, 16, 16}},
                 {"text=A:alpha=(n+1)/2", {0, 0, 16, 16}},
                 {"text=A:fontcolor_expr='0xffff%{eif\\:n*255\\:x\\:2}'", {0, 0, 16, 16}},
                 {"text=A:enable=n", {0, 0, 16, 16}}};
    AVFrame *in = black(40, 24);
    EACH(item, cases) {
        trying("%s", item->options);
        CHECK_FRAMES(run_frames(in_blocks(item->options), in, 2)->at[1], WITH_WHITE(in, item->second), 0);
    }
    Graph *graph = opened_graph(in_blocks("text=AAA"), &in);
    CHECK_FRAMES(next_output(graph, in), WITH_WHITE(in, {0, 0, 40, 16}), 0);
    CHECK_FRAMES(next_output(graph, black(64, 24)), WITH_WHITE(black(64, 24), {0, 0, 48, 16}), 0);
}

static void check_says(const char *options, const char *words, AVFrame *in, int index)
{
    trying("%s", options);
    const char *plain =
        text("drawtext_cuvf=fontcolor=white:expansion=none:textfile=%s", temporary_file("words", words, strlen(words)));
    const AVFrame *actual = run_frames(text("drawtext_cuvf=fontcolor=white:%s", options), in, index + 1)->at[index];
    CHECK_FRAMES(actual, filtered(plain, in), 0);
    CHECK(frame_checksum(actual) != frame_checksum(in));
}

TEST(expansions)
{
    static const char *const cases[][2] = {
        {"text=%{n} %{frame_num}:start_number=7", "9 9"},
        {"text='%{pts}|%{pts\\:hms}'", "0.080000| 00:00:00.080"},
        {"text='%{pts\\:hms\\:-3661}'", "-01:01:00.920"},
        {"text='%{pts\\:hms\\:90000}%{pts\\:hms\\:90000\\:24HH}'", " 25:00:00.080 01:00:00.080"},
        {"text='%{pts\\:gmtime\\:1700000000}'", "2023-11-14 22:13:20"},
        {"text='%{pts\\:gmtime\\:59\\:%S.%2N %%N}'", "59.08 %N"},
        {"text='%{e\\:w/8} %{eif\\:n-5\\:d\\:3} %{eif\\:250+n\\:X}'", "25.000000 -03 FC"},
        {"text='%{metadata\\:who}, %{metadata\\:none\\:nobody} %{pict_type}'", "50%, nobody P"},
        {"text='100\\\\%'", "100%"},
        {"text=TC:timecode='23\\:59\\:59\\:24':r=25:tc24hmax=1", "TC00:00:00:01"},
        {"timecode='00\\:00\\:59;28':rate=30000/1001", "00:01:00;02"},
        {"text=%Y:expansion=strftime:basetime=1000000000000000", "2001"},
    };
    AVFrame *in = black(200, 16);
    in->pict_type = AV_PICTURE_TYPE_P;
    av_dict_set(&in->metadata, "who", "50%", 0);
    EACH(item, cases)
        check_says((*item)[0], (*item)[1], in, 2);
    struct tm now;
    gmtime_r(&(time_t){time(NULL)}, &now);
    check_says("text='%{gmtime\\:%C}'", text("%d", 19 + now.tm_year / 100), in, 0);
}

TEST(text_files_read_however_they_were_saved)
{
    static const struct {
        const char *bytes;
        size_t size;
    } files[] = {
#define BYTES(literal) {literal, sizeof(literal) - 1}
        BYTES("A\n\u4e00"),
        BYTES("\xef\xbb\xbf\x41\r\n\u4e00\r\n"),
        BYTES("A\r\u4e00\r"),
        BYTES("\xff\xfe\x41\0\r\0\n\0\0\x4e"),
        BYTES("\xfe\xff\0A\0\n\x4e\0\0\n"),
    };
    AVFrame *in = black(24, 48);
    EACH(file, files) {
        const char *path = temporary_file("two words.txt", file->bytes, file->size);
        CHECK_FRAMES(filtered(in_blocks(text("textfile=%s:y=h-th", path)), in),
                     WITH_WHITE(in, {0, 18, 16, 16}, {0, 46, 16, 2}), 1);
    }
}

TEST(a_text_file_is_reloaded)
{
    AVFrame *in = black(40, 16);
    const char *path = temporary_file("text", "A", 1);
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph, in_blocks(text("textfile=%s:reload=2", path)), &in));
    CHECK_FRAMES(next_output(graph, in), WITH_WHITE(in, {0, 0, 16, 16}), 0);
    CHECK(!rename(temporary_file("new", "AA", 2), path));
    CHECK_FRAMES(next_output(graph, in), WITH_WHITE(in, {0, 0, 16, 16}), 0);
    CHECK_FRAMES(next_output(graph, in), WITH_WHITE(in, {0, 0, 32, 16}), 0);
}

TEST(commands_apply_whole_or_not_at_all)
{
    AVFrame *in = black(80, 48);
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph, in_blocks("text=A"), &in));
    CHECK_FRAMES(next_output(graph, in), WITH_WHITE(in, {0, 0, 16, 16}), 0);
    CHECK_OK(graph_command(graph, "drawtext_cuvf", "text", "AA"));
    CHECK_OK(graph_command(graph, "drawtext_cuvf", "reinit", "x=4:fontsize=8"));
    CHECK_FRAMES(next_output(graph, in), WITH_WHITE(in, {4, 0, 16, 8}), 0);
    static const char *const bad[][2] = {{"text", "%{nothing}"}, {"x", "nowhere"},
                                         {"fontsize", "1e6"},    {"reinit", "y=9:fontfile=/no/such.ttf"},
                                         {"reinit", "y=9:z=1"},  {"boxborderw", "1|x"}};
    EACH(command, bad) {
        trying("%s %s", (*command)[0], (*command)[1]);
        CHECK(graph_command(graph, "drawtext_cuvf", (*command)[0], (*command)[1]) < 0);
        CHECK_FRAMES(next_output(graph, in), WITH_WHITE(in, {4, 0, 16, 8}), 0);
    }
    CHECK_OK(graph_command(graph, "drawtext_cuvf", "reinit", "fontfile=Sans:text=gq:ft_load_flags=default"));
    CHECK_FRAMES(next_output(graph, in), filtered("drawtext_cuvf=text=gq:fontcolor=white:x=4:fontsize=8", in), 0);
}

TEST(glyphs_are_sent_once)
{
    static const struct {
        const char *options;
        int copies; /* a frame: none, or just the list of positions */
    } cases[] = {{"text=AiA:borderw=1", 0}, {"text=AiA:x=t*25", 1}};
    AVFrame *in = to_gpu(black(80, 48));
    EACH(item, cases) {
        Graph *graph = new_graph();
        CHECK_OK(graph_open(graph, in_blocks(item->options), &in));
        for (in->pts = 0; in->pts < 4; in->pts++) {
            const long before = emulator_count("cuMemcpyHtoDAsync_v2");
            next_output(graph, in);
            CHECK_EQUAL(emulator_count("cuMemcpyHtoDAsync_v2") - before, in->pts ? item->copies : 2);
        }
    }
}

TEST(growing_text_outlives_the_glyph_cache)
{
    AVFrame *in = black(32, 8);
    const Frames *out = run_frames(in_blocks("text=A:fontsize=1024+8*mod(n\\,12):x=n-tw"), in, 26);
    for (int n = 1; n < out->count; n++)
        CHECK_FRAMES(out->at[n], WITH_WHITE(in, {0, 0, n, 8}), 0);
}

TEST(it_matches_the_twin)
{
    static const char *const options[] = {
        "text=The default font",
        "text=AVATAR office \u00e9t\u00e9:fontsize=23:fontcolor=orange:x=(w-tw)/2:y=(h-th)/2:borderw=2",
        "text=Two\ngrey lines:font=Serif:fontsize=20:box=1:boxborderw=5|9:boxcolor=white@0.5:x=20.5:y=h-th-9",
        "text=Two\ngrey lines:fontsize=20:fontcolor=white:line_spacing=3:text_align=center",
        "text=%{n} %{pts}:fontsize=18:shadowx=2:shadowy=-2:shadowcolor=red:x=max_glyph_w:y=lh+descent+ascent",
    };
    require_filter("drawtext");
    if (avfilter_version() < AV_VERSION_INT(9, 12, 0))
        skip("the twin's layout changed in FFmpeg 6.1");
    AVFrame *in = scene_frame("yuv444p", 240, 70, 1);
    EACH(option, options) {
        trying("%s", *option);
        const AVFrame *twin = filtered(text("drawtext=%s", *option), in);
        CHECK(difference(twin, in).largest > 50);
        /* The twin truncates after each of up to four layers. */
        CHECK_FRAMES(filtered(text("drawtext_cuvf=%s", *option), in), twin, 3);
    }
}

TEST(fonts_are_found_by_name)
{
    AVFrame *in = black(60, 20);
    const AVFrame *bold = filtered("drawtext_cuvf=text=Name:fontcolor=white:font=DejaVu Sans Bold", in);
    CHECK_FRAMES(filtered("drawtext_cuvf=text=Name:fontcolor=white:font='DejaVu Sans\\:bold'", in), bold, 0);
    CHECK_FRAMES(filtered("drawtext_cuvf=text=Name:fontcolor=white:font=DejaVuSans-Bold", in), bold, 0);
    const AVFrame *regular = filtered("drawtext_cuvf=text=Name:fontcolor=white:font=dejavu sans", in);
    CHECK(component_mean(bold, 0) > component_mean(regular, 0) + 1 && component_mean(regular, 0) > 17);

    /* No font has this: it is not assigned. */
    run_frames(in_blocks("text=A\U0003AAAA"), in, 3);
    CHECK(logged("No font can draw the character U+3AAAA") && logged_lines(AV_LOG_WARNING) == 1);
}

TEST(mistakes_are_refused_at_set_up)
{
    const char *latin = temporary_file("latin.txt", "caf\xe9", 4);
    const char *const cases[][2] = {
        {"x=0", "give text, textfile or timecode"},
        {"text=a:textfile=b", "not both"},
        {"textfile=/no/such.txt", "'/no/such.txt': No such file"},
        {text("textfile=%s", latin), "is not UTF-8"},
        {"textfile=/dev/zero", "limit of 1 MiB"},
        {"text=caf\xe9", "is not UTF-8"},
        {"text=a:fontfile=/no/such.ttf", "'/no/such.ttf': No such file"},
        {text("text=a:fontfile=%s", latin), "is not a font"},
        {"text=a:font=No Such Family", "no font 'No Such Family'"},
        {"text=a:fontsize=5000", "limit of 4096"},
        {"text=a:x=left", "x='left'"},
        {"text=100%", "stray %"},
        {"text=%{pts", "no closing brace"},
        {"text=%{time}", "no %{time}"},
        {"text='%{n\\:1}'", "takes 0 to 0 arguments"},
        {"text='%{pts\\:a\\:b\\:c\\:d\\:e}'", "takes 0 to 3 arguments"},
        {"text='%{pts\\:iso}'", "Bad format 'iso'"},
        {"text='%{eif\\:n\\:s}'", "d, u, x or X"},
        {"text=a:boxborderw=1|2|3|4|5", "Bad boxborderw"},
        {"timecode='00\\:00\\:00\\:00'", "needs its rate"},
        {"text=a:reload=1", "no textfile"},
    };
    AVFrame *in = black(16, 16);
    EACH(item, cases)
        check_refused_at_set_up(text("drawtext_cuvf=%s", (*item)[0]), &in, (*item)[1]);
}

TEST(expansion_reads_each_call_once)
{
    enum { CALLS = 2000, CALL_BYTES = 5 };
    char *words = scratch(CALLS * CALL_BYTES + 1);
    for (int i = 0; i < CALLS * CALL_BYTES; i++)
        words[i] = "%{n} "[i % CALL_BYTES];
    AVFrame *frame = black(16, 16);
    Graph *graph = opened_graph(in_blocks(text("textfile=%s", temporary_file("calls", words, strlen(words)))), &frame);
    const long before = token_bytes();
    next_output(graph, frame);
    CHECK_AT_MOST(token_bytes() - before, CALLS * CALL_BYTES);
}

TEST(a_quoted_or_escaped_brace_does_not_end_a_call)
{
    static const char *const texts[] = {"%{metadata:'a}':A}A", "%{metadata:a\\}:A}A", "%{metadata:'a\\':A}A"};
    const AVFrame *expected = filtered(in_blocks("text=AA"), black(48, 24));
    EACH(words, texts) {
        trying("%s", *words);
        const char *path = temporary_file("call", *words, strlen(*words));
        CHECK_FRAMES(filtered(in_blocks(text("textfile=%s", path)), black(48, 24)), expected, 0);
    }
}

TEST(numbers_are_drawn_with_points_in_any_locale)
{
    const AVFrame *expected = filtered("drawtext_cuvf=fontcolor=white:text=0.750000", black(96, 24));
    use_decimal_commas();
    CHECK_FRAMES(filtered("drawtext_cuvf=fontcolor=white:text='%{e\\:0.25*3}'", black(96, 24)), expected, 0);
}
