/* Fallback fonts and colour glyphs in drawtext_cuvf. tests/text/make-font has the shapes and colours. */
#include "tests/reference/glyphs.h"
#include "tests/support/example.h"
#include "tests/support/graph.h"

EXAMPLES({"drawtext_cuvf", "fontfile=%s/tests/text/fallback/layers.ttf:text=🟥:fontsize=12:borderw=1",
          .changes_flat_pictures = true})

#define MAX_AREAS 4
#define WHITE 1, 1, 1, 1
#define RED 1, 0, 0, 1
#define GREEN 0, 1, 0, 1
#define BLUE 0, 0, 1, 1
#define YELLOW 1, 1, 0, 1

/* Colours and where they lie, side by side. */
typedef struct Areas {
    struct {
        double left, top, width, height, rgba[4];
    } at[MAX_AREAS];
} Areas;

#define QUARTERS(x, y, half)                                          \
    {x, y, half, half, {RED}}, {(x) + (half), y, half, half, {BLUE}}, \
    {                                                                 \
        x, (y) + (half), half, half,                                  \
        {                                                             \
            1, 1 / 3.0, 0, 0.6                                        \
        }                                                             \
    }

/* Only the tests' fonts are installed. The one that cannot be drawn is the nearest to every other. */
static void install_fonts(void)
{
    const char *setup = text("<fontconfig><dir>%s</dir><cachedir prefix=\"xdg\">fontconfig</cachedir>"
                             "<alias><family>Sans</family><prefer><family>Spare</family></prefer></alias>"
                             "<match><edit name=\"family\" mode=\"append_last\"><string>Painted</string></edit></match>"
                             "</fontconfig>",
                             source_path("tests/text"));
    set_variable("FONTCONFIG_FILE", temporary_file("fonts.conf", setup, strlen(setup)));
}

/* The baseline is at y=16. */
static const char *drawing(const char *options)
{
    return text(
        "drawtext_cuvf=font=Blocks:fontcolor=white:fontsize=16:y=16:y_align=baseline:ft_load_flags=no_hinting:%s",
        options);
}

static AVFrame *grey(void)
{
    return flat_frame("rgb0", 64, 40, 60, 60, 60);
}

static void lay_over(Planes *planes, const AVFrame *frame, const Areas *areas, double opacity)
{
    Plane coverages[MAX_AREAS];
    double colours[MAX_AREAS][4];
    for (int i = 0; i < MAX_AREAS; i++) {
        coverages[i] = new_coverage(frame);
        cover_rectangle(&coverages[i], areas->at[i].left, areas->at[i].top, areas->at[i].width, areas->at[i].height);
        memcpy(colours[i], areas->at[i].rgba, sizeof(colours[i]));
        colours[i][3] *= opacity;
    }
    reference_inks(planes, coverages, (const double(*)[4])colours, MAX_AREAS);
}

static AVFrame *with_areas(const AVFrame *frame, const Areas *areas)
{
    Planes planes = planes_of(frame);
    lay_over(&planes, frame, areas, 1);
    return planes_store(&planes, copy_frame(frame));
}

typedef struct Drawn {
    const char *options;
    Areas areas;
} Drawn;

static void check_drawn(const Drawn *cases, size_t count)
{
    install_fonts();
    for (const Drawn *item = cases; item < cases + count; item++) {
        trying("%s", item->options);
        CHECK_FRAMES(filtered(drawing(item->options), grey()), with_areas(grey(), &item->areas), 1);
        CHECK_EQUAL(logged_lines(AV_LOG_WARNING), 0);
    }
}

TEST(a_cluster_comes_from_one_font)
{
    static const Drawn cases[] = {
        {"text=ABA", {{{0, 0, 16, 16, {WHITE}}, {16, 8, 16, 8, {WHITE}}, {32, 0, 16, 16, {WHITE}}}}},
        /* The accent takes its letter along to the other font, whose A is smaller. */
        {"text=AA\u0301", {{{0, 0, 16, 16, {WHITE}}, {16, 8, 8, 8, {WHITE}}, {24, 0, 8, 4, {WHITE}}}}},
        {"text=\u05d0\u05d2\u05d1", {{{0, 12, 16, 4, {WHITE}}, {16, 0, 4, 16, {WHITE}}, {32, 0, 8, 16, {WHITE}}}}},
        {"text=B:fontsize=8:x=w-tw", {{{56, 12, 8, 4, {WHITE}}}}},
        {"text=B⭐:font=Pictures", {{{0, 8, 16, 8, {WHITE}}, {16, 0, 16, 16, {YELLOW}}}}},
        {"text=L:font=Layers:fontcolor=lime", {{{0, 0, 4, 16, {GREEN}}}}},
    };
    check_drawn(cases, FF_ARRAY_ELEMS(cases));
}

TEST(sequences_are_one_emoji)
{
    static const Drawn cases[] = {
        {"text=👍🏽👍", {{{0, 0, 16, 16, {RED}}, {16, 0, 16, 16, {YELLOW}}}}},
        {"text=👩\u200d💻👩", {{{0, 0, 16, 16, {GREEN}}, {16, 0, 16, 16, {YELLOW}}}}},
        {"text=🇩🇪🇩🇪", {{{0, 0, 32, 16, {BLUE}}}}},
        {"text=🇪🇩🇪", {{{0, 0, 48, 16, {YELLOW}}}}},
        {"text=1\ufe0f\u20e3", {{{0, 0, 16, 16, {WHITE}}}}},
        {"text=🏴\U000e0067\U000e007f", {{{0, 0, 16, 16, {RED}}}}},
        /* The font has no such sequence, so its parts show. */
        {"text=👩\u200d👍", {{{0, 0, 32, 16, {YELLOW}}}}},
        {"text=\u05d0🇩🇪", {{{0, 0, 8, 16, {WHITE}}, {16, 0, 16, 16, {BLUE}}}}},
        {"text=\u05d0👩\u200d💻👍🏽\u05d1",
         {{{0, 12, 16, 4, {WHITE}}, {16, 0, 16, 16, {RED}}, {32, 0, 16, 16, {GREEN}}, {48, 0, 8, 16, {WHITE}}}}},
    };
    check_drawn(cases, FF_ARRAY_ELEMS(cases));
}

TEST(selectors_and_the_named_font_decide_on_colour)
{
    static const Drawn cases[] = {
        {"text=☺", {{{0, 12, 16, 4, {WHITE}}}}},
        {"text=☺\ufe0f", {{{0, 0, 16, 16, {YELLOW}}}}},
        {"text=☺\ufe0f:font=Spare", {{{0, 0, 16, 16, {YELLOW}}}}},
        {"text=😀:font=Spare", {{{0, 4, 12, 12, {WHITE}}}}},
        {"text=😀:font=Sans", {{QUARTERS(0, 0, 8)}}},
        {"text=😀\ufe0e:font=Pictures", {{{0, 4, 12, 12, {WHITE}}}}},
        {"text=⭐\ufe0e", {{{0, 0, 16, 16, {YELLOW}}}}},
        {"text=😀:font=Painted", {{QUARTERS(0, 0, 8)}}},
    };
    check_drawn(cases, FF_ARRAY_ELEMS(cases));
}

TEST(each_kind_of_colour_font_is_drawn_at_the_fonts_size)
{
    static const Drawn cases[] = {
        {"text=😀", {{QUARTERS(0, 0, 8)}}},
        {"text=😀:fontsize=12:x=w-tw", {{QUARTERS(52, 4, 6)}}},
        {"text=😀:fontsize=11:x=3.25", {{QUARTERS(3.25, 5, 5.5)}}},
        {"text=🟦", {{QUARTERS(0, 0, 8)}}},
        {"text=🟥:fontsize=32:y=32", {{QUARTERS(0, 0, 16)}}},
        {"text=⭐:fontsize=7", {{{0, 9, 7, 7, {RED}}}}},
        {"text=⭐:fontsize=9", {{{0, 7, 9, 9, {YELLOW}}}}},
        {"text=⭐:fontsize=40:y=33:x=-3", {{{-3, -7, 40, 40, {YELLOW}}}}},
        {"text=⭐\n⭐:font=Pictures:fontsize=12:y=lh", {{{0, 3, 12, 12, {YELLOW}}, {0, 18, 12, 12, {YELLOW}}}}},
    };
    check_drawn(cases, FF_ARRAY_ELEMS(cases));

    /* Doubled, the step from red to blue is a ramp over two pixels. */
    const AVFrame *out = filtered(drawing("text=😀:fontsize=32:y=32"), grey());
    for (int x = 0; x < 32; x++)
        CHECK_NEAR(sample(out, 2, x, 4), 255 * av_clipd((x + 0.5 - 15) / 2, 0, 1), 1);
}

static void check_layers(const char *format, const char *emoji, enum AVColorRange range)
{
    trying("%s %s", format, emoji);
    const size_t mark = resource_mark();
    AVFrame *in = tag_sdr(noise_frame(format, 43, 27, 1), AVCOL_SPC_BT709, range);
    Planes planes = planes_of(in);
    lay_over(&planes, in, &(Areas){{{20, -2, 22, 22, {0, 0.2, 1, 0.6}}}}, 0.9);
    lay_over(&planes, in, &(Areas){{{25, 2, 16, 8, {GREEN}}, {25, 10, 8, 8, {0, 1, 0, 0.6}}}}, 0.9);
    lay_over(&planes, in, &(Areas){{QUARTERS(23, 1, 8)}}, 0.9 * 0.8);
    const char *options = text("text=%s:x=23:y=17:fontcolor=0x123456cc:box=1:boxcolor=0x0033ff99:boxborderw=3:"
                               "shadowx=2:shadowy=1:shadowcolor=lime:alpha=0.9",
                               emoji);
    CHECK_FRAMES(filtered(drawing(options), to_gpu(in)), planes_store(&planes, copy_frame(in)), 1);
    release_since(mark);
}

TEST(pictures_blend_as_one_layer_over_their_box_and_shadow)
{
    install_fonts();
    for (int i = 0; native_format(i); i++)
        check_layers(native_format(i), "😀", AVCOL_RANGE_UNSPECIFIED);
    check_layers("nv12", "🟥", AVCOL_RANGE_JPEG);
    check_layers("p010", "🟦", AVCOL_RANGE_JPEG);

    /* Pure red and blue are half a code past the top of full-range chroma. */
    AVFrame *full = tag_sdr(flat_frame("yuv444p", 16, 16, 9, 9, 9), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG);
    CHECK_FRAMES(filtered(drawing("text=😀"), full), with_areas(full, &(Areas){{QUARTERS(0, 0, 8)}}), 1);
}

TEST(a_layer_may_take_the_texts_colour)
{
    install_fonts();
    AVFrame *in = grey();
    const Frames *out =
        all_to_host(filtered_frames(drawing("text=T:fontcolor_expr='0x00%{eif\\:n*255\\:x\\:2}ff'"), &in, 0, 2));
    for (int n = 0; n < 2; n++)
        CHECK_FRAMES(out->at[n], with_areas(in, &(Areas){{{0, 0, 16, 8, {RED}}, {0, 8, 8, 8, {0, n, 1, 1}}}}), 0);
}

TEST(a_border_follows_the_silhouette)
{
    install_fonts();
    const AVFrame *out = filtered(drawing("text=🟥:x=12:y=28:borderw=7:bordercolor=lime"), grey());
    EACH_SAMPLE(out, 0, x, y) {
        const double from_top = hypot(x - av_clip(x, 12, 27), y - av_clip(y, 12, 19));
        const double from_faint = hypot(x - av_clip(x, 12, 19), y - av_clip(y, 20, 27));
        const double border = av_clipd(fmax(8 - from_top, 7.6 - from_faint), 0, 1);
        trying("%d, %d", x, y);
        CHECK_NEAR(sample(out, 1, x, y), !from_top ? 0 : !from_faint ? 0.6 * 85 + 0.4 * 255 : 60 + 195 * border, 1);
    }
}

TEST(pictures_take_the_videos_transfer_and_primaries)
{
    install_fonts();
    AVFrame *in[] = {flat_frame("p010", 16, 16, 64, 512, 512),
                     tag_hdr(flat_frame("p010", 16, 16, 64, 512, 512), AVCOL_TRC_SMPTE2084),
                     tag_hdr(flat_frame("p010", 16, 16, 64, 512, 512), AVCOL_TRC_ARIB_STD_B67)};
    const Frames *white = all_to_host(filtered_frames(drawing("text=1\u20e3"), in, 1, 3));
    const Frames *quarters = all_to_host(filtered_frames(drawing("text=😀"), in, 1, 3));
    static const int white_levels[] = {940, 573, 721};
    for (int i = 0; i < 3; i++) {
        trying("frame %d", i);
        /* A picture has 255 steps over up to 876 codes, so half a step and the rounding make 2. */
        CHECK_FRAMES(white->at[i], flat_frame("p010", 16, 16, white_levels[i], 512, 512), i == 2 ? 2 : 0);
        const AVFrame *ink = filtered(drawing("text=A:fontcolor=0xff550099"), in[i]);
        for (int c = 0; c < 3; c++)
            CHECK_NEAR(sample(quarters->at[i], c, 2, c ? 6 : 12), sample(ink, c, 2, 2), 2);
    }
}

TEST(what_no_font_draws_is_named_once)
{
    /* Only the font that cannot be drawn has the first; no font has the letter and the mark together. */
    static const char *const cases[][2] = {{"text=🟧%{n}", "U+1F7E7"}, {"text=B\u0302", "U+0302"}};
    install_fonts();
    AVFrame *in = grey();
    EACH(item, cases) {
        clear_log();
        const Frames *out = all_to_host(filtered_frames(drawing((*item)[0]), &in, 0, 3));
        CHECK(logged((*item)[1]) && logged_lines(AV_LOG_WARNING) == 1);
        CHECK_EQUAL(sample(out->at[2], 0, 7, 14), 255);
    }
}

TEST(fallbacks_follow_a_change_of_size_and_are_sent_once)
{
    install_fonts();
    AVFrame *in = to_gpu(grey());
    const Frames *out = all_to_host(filtered_frames(drawing("text=B⭐:fontsize=16-4*n"), &in, 0, 3));
    for (int n = 0; n < 3; n++) {
        const int size = 16 - 4 * n;
        const Areas areas = {
            {{0, 16 - size / 2.0, size, size / 2.0, {WHITE}}, {size, 16 - size, size, size, {1, n < 2, 0, 1}}}};
        CHECK_FRAMES(out->at[n], with_areas(grey(), &areas), 1);
    }
    Graph *graph = opened_graph(drawing("text=B⭐:borderw=1"), &in);
    next_output(graph, in);
    const long before = emulator_count("cuMemcpyHtoDAsync_v2");
    next_output(graph, in);
    CHECK_EQUAL(emulator_count("cuMemcpyHtoDAsync_v2"), before);
}
