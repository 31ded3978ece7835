#include <libavutil/avstring.h>

#include "tests/auto/twin_cases.h"
#include "tests/reference/glyphs.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"ass_cuvf", "%s/tests/text/line.ass", .changes_flat_pictures = true})

DRAWN_VALUES({"!ass.filename", "%s/tests/text/line.ass"}, {"ass.fontsdir", "absent|%s/tests/text/fonts"},
             {"ass.original_size", "160x90|100x90"})

#define LINE "A {\\i1}fine{\\i0} caf\u00e9"

static const char *sample_script(void)
{
    return file_text(source_path("tests/text/line.ass"));
}

static const char *replaced(const char *script, const char *from, const char *to)
{
    CHECK(av_stristr(script, from));
    char *result = av_strireplace(script, from, to);
    at_test_end(av_free, result);
    return result;
}

static const char *saved(const char *script)
{
    return temporary_file("a script.ass", script, strlen(script));
}

static const char *saying(const char *words)
{
    return saved(replaced(sample_script(), LINE, words));
}

static AVFrame *ours(const char *arguments, AVFrame *in)
{
    return filtered(text("ass_cuvf=%s", arguments), in);
}

TEST(blends_match_arithmetic)
{
    const char *path = saying("{\\an7\\pos(51,7)\\bord0\\c&H0066FF&\\alpha&H33&\\p1}m 0 0 l 40 0 40 40 0 40");
    AVFrame *in = tag_sdr(noise_frame("yuva420p", 160, 90, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
    Plane coverage = new_coverage(in);
    cover_rectangle(&coverage, 51, 7, 40, 40);
    Planes planes = planes_of(in);
    reference_ink(&planes, &coverage, (const double[]){1, 0.4, 0, 0.8});
    CHECK_FRAMES(ours(text("%s:alpha=1", path), in), planes_store(&planes, copy_frame(in)), 1);
    planes.at[3] = planes_of(in).at[3];
    CHECK_FRAMES(ours(path, in), planes_store(&planes, copy_frame(in)), 1);
}

static void check_like_twin(const char *arguments, AVFrame *in)
{
    trying("%s", arguments);
    /* The twin weighs chroma as if it were centred, and truncates after each of its layers. */
    in->chroma_location = AVCHROMA_LOC_CENTER;
    const AVFrame *twin = filtered(text("ass=%s", arguments), in);
    CHECK(difference(twin, in).largest > 50);
    CHECK_FRAMES(ours(arguments, in), twin, 3);
    CHECK_AT_MOST(48, difference(ours(arguments, in), twin).psnr);
}

TEST(each_option_does_what_the_twins_does)
{
    require_filter("ass");
    /* Older twins ignore the header's matrix, and take this one. */
    const char *script = replaced(sample_script(), "TV.709", "TV.601"), *path = saved(script);
    AVFrame *in = scene_frame("yuv420p", 160, 90, 1);
    check_like_twin(text("%s:100x90", path), in);
    check_like_twin(text("f=%s:shaping=simple", path), in);
    check_like_twin(text("filename=%s:shaping=complex", path), in);
    CHECK(difference(ours(text("%s:shaping=simple", path), in), ours(path, in)).largest > 50);
    const char *in_blocks = saved(replaced(script, LINE, "{\\fnBlocks}Ai"));
    check_like_twin(text("%s:fontsdir=%s", in_blocks, source_path("tests/text/fonts")), in);
    AVFrame *real = clip_frame(footage(0), "yuv420p", 0);
    check_like_twin(path, filtered("scale=320:180", real));
}

static const char *saved_as_utf16(const char *script, bool big_endian, bool marked)
{
    uint8_t *wide = scratch(2 * strlen(script) + 2), *out = wide;
    const char *whole = text("%s%s", marked ? "\ufeff" : "", script);
    const uint8_t *next = (const uint8_t *)whole, *end = next + strlen(whole);
    for (int32_t character; next < end && av_utf8_decode(&character, &next, end, 0) >= 0; out += 2) {
        out[big_endian] = (uint8_t)character;
        out[!big_endian] = (uint8_t)(character >> 8);
    }
    return temporary_file("wide.ass", wide, out - wide);
}

TEST(a_script_reads_alike_however_it_was_saved)
{
    const char *script = sample_script(), *windows = replaced(script, "\n", "\r\n");
    const char *shouted = script, *whispered = script;
    static const char *const keys[][2] = {
        {"SCRIPT INFO", "script info"}, {"SCRIPTTYPE", "scripttype"}, {"PLAYRESX", "playresx"},
        {"PLAYRESY", "playresy"},       {"YCBCR", "ycbcr"},           {"STYLE", "style"},
        {"FORMAT", "format"},           {"DIALOGUE", "dialogue"}};
    EACH(key, keys) {
        shouted = replaced(shouted, (*key)[0], (*key)[0]);
        whispered = replaced(whispered, (*key)[0], (*key)[1]);
    }
    const char *const paths[] = {saved(windows),
                                 saved(replaced(script, "\n", "\r")),
                                 saved(text("\ufeff%s", windows)),
                                 saved(text("\n\n%s", replaced(script, "\n", "\n \n\t"))),
                                 saved(shouted),
                                 saved(whispered),
                                 saved_as_utf16(windows, false, true),
                                 saved_as_utf16(script, true, true)};
    AVFrame *in = scene_frame("nv12", 128, 72, 1);
    const AVFrame *expected = ours(saved(script), in);
    CHECK(difference(expected, in).largest > 50);
    EACH(path, paths) {
        trying("form %d", (int)(path - paths));
        CHECK_FRAMES(ours(*path, in), expected, 0);
    }
}

TEST(a_script_with_no_events_is_a_warning)
{
    AVFrame *in = scene_frame("nv12", 32, 18, 1);
    CHECK_FRAMES(ours(saved(replaced(sample_script(), "Dialogue:", "Comment:")), in), in, 0);
    CHECK(logged("has no subtitles to draw"));
}

TEST(a_line_without_its_times_is_named)
{
    AVFrame *in = scene_frame("nv12", 32, 18, 1);
    ours(saved(sample_script()), in);
    CHECK(!logged("lacks a start"));
    ours(saying("A\r\nDialogue: 0,zero,0:00:01.00,Default,,0,0,0,,B"), in);
    CHECK(logged("Line 16 of"));
}

TEST(mistakes_are_refused_at_set_up)
{
    const char *const cases[][2] = {
        {"alpha=0", "as in ass_cuvf=film.ass"},
        {"/no/such.ass", "'/no/such.ass': No such file"},
        {source_path("tests/text"), "Is a directory"},
        {saved(""), "is not an ASS or SSA script"},
        {source_path("tests/text/line.srt"), "with subtitles_cuvf"},
        {saying("caf\xe9"), "Line 15 of"},
        {saved_as_utf16(sample_script(), false, false), "UTF-16 with no byte order mark"},
        {text("%s:fontsdir=/no/such", saying("A")), "fontsdir '/no/such'"},
    };
    AVFrame *in = scene_frame("nv12", 32, 18, 1);
    EACH(item, cases)
        check_refused_at_set_up(text("ass_cuvf=%s", (*item)[0]), &in, (*item)[1]);
}
