#include <string.h>

#include "tests/auto/twin_cases.h"
#include "tests/support/example.h"
#include "tests/support/swapped.h"

EXAMPLES({"tile_cuvf", "layout=3x1", .largest_side = 16384 / 3, .held_frames = 1, .changes_frame_count = true})

DRAWN_VALUES({"!tile.layout", "2x2|3x1|1x3|2x1"}, {"tile.nb_frames", "0|2"}, {"tile.margin", "1|4"},
             {"tile.padding", "2|3"}, {"tile.overlap", "1|2"}, {"tile.init_padding", "1|2"})

KNOWN_DIFFERENCES({"`tile` with `nb_frames`", "nb_frames='2'"}, {"`tile` on 4:1:1", "tile.*yuv411p|yuv411p.*tile"})

TWIN_FACTS({"tile", .is_exact = true})

/* `cells` has a digit for the frame in each, or a dot. Everything else is `blank`. */
static void check_sheet(const AVFrame *sheet, const Frames *in, int columns, const char *cells, int margin, int padding,
                        const AVFrame *blank)
{
    const int width = in->at[0]->width;
    const int height = in->at[0]->height;
    const int rows = (int)strlen(cells) / columns;
    CHECK_EQUAL(sheet->width, columns * width + (columns - 1) * padding + 2 * margin);
    CHECK_EQUAL(sheet->height, rows * height + (rows - 1) * padding + 2 * margin);
    for (int c = 0; c < component_count(sheet); c++) {
        const int across = sheet->width / component_width(sheet, c);
        const int down = sheet->height / component_height(sheet, c);
        EACH_SAMPLE(sheet, c, x, y) {
            const div_t column = div(x * across - margin, width + padding);
            const div_t row = div(y * down - margin, height + padding);
            const bool is_inside = column.rem >= 0 && column.rem < width && column.quot < columns && row.rem >= 0 &&
                                   row.rem < height && row.quot < rows;
            const int shown = is_inside ? cells[row.quot * columns + column.quot] : '.';
            CHECK_EQUAL(sample(sheet, c, x, y),
                        shown == '.' ? sample(blank, c, 0, 0)
                                     : sample(in->at[shown - '0'], c, column.rem / across, row.rem / down));
        }
    }
}

TEST(frames_lie_in_their_cells_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        const size_t mark = resource_mark();
        const Frames *in = new_film(native_format(i), 22, 10, 6, 3);
        const AVFrame *blank = filtered("pad_cuvf=iw+2:ih:2:0:orange", to_gpu(in->at[0]));
        const Frames *out = all_outputs("tile_cuvf=3x2:5:4:2:orange:2:1", frames_on_gpu(in, NULL));
        CHECK_TIMES(out, "0 4");
        check_sheet(out->at[0], in, 3, ".0123.", 4, 2, blank);
        check_sheet(out->at[1], in, 3, "2345..", 4, 2, blank);
        release_since(mark);
    }
}

TEST(unused_cells_are_painted)
{
    const Frames *in = new_film("yuv420p", 8, 4, 3, 3);
    const AVFrame *black = flat_frame("yuv420p", 2, 2, 16, 128, 128);
    check_sheet(all_outputs("tile_cuvf=2x2:3", in)->at[0], in, 2, "012.", 0, 0, black);
    check_sheet(all_outputs("tile_cuvf=2x3", in)->at[0], in, 2, "012...", 0, 0, black);
}

TEST(it_equals_the_twin)
{
    static const char *const options[] = {
        "1x1", "2x2", "3x3:overlap=8", "3x2:overlap=4", "2x2:0:3:1:red", "2x2:init_padding=3", "3x2:5:1:0:blue:1:2"};
    static const int sizes[][2] = {{20, 10}, {21, 11}};
    EACH(size, sizes) {
        const Frames *in = new_film("yuv420p", (*size)[0], (*size)[1], 11, 5);
        EACH(option, options)
            CHECK(check_swapped("tile", text("tile=%s", *option), in, 0));
        check_like_twins("tile=3x2", in, "nv12", 0);
    }
    CHECK(check_swapped("tile", "tile=5x5:overlap=20", new_film("yuv420p", 8, 4, 33, 5), 0));
}

TEST(a_change_of_size_ends_the_sheet)
{
    Frames *in = new_film("yuv420p", 8, 4, 3, 3);
    in->at[2] = scene_frame("yuv420p", 12, 6, 1);
    const AVFrame *black = flat_frame("yuv420p", 2, 2, 16, 128, 128);
    const Frames *out = all_outputs("tile_cuvf=3x1:overlap=1", in);
    CHECK_TIMES(out, "0 2");
    check_sheet(out->at[0], in, 3, "01.", 0, 0, black);
    check_sheet(out->at[1], &(Frames){{in->at[2]}, 1}, 3, ".0.", 0, 0, black);
}

TEST(a_tall_sheet_keeps_the_matrix_of_untagged_frames)
{
    const Frames *out = all_outputs("tile_cuvf=1x2", new_film("yuv420p", 2, 300, 2, 2));
    CHECK(out->at[0]->colorspace == AVCOL_SPC_SMPTE170M || out->at[0]->colorspace == AVCOL_SPC_BT470BG);
}

TEST(no_decoder_surface_is_kept)
{
    CHECK_EQUAL(surfaces_held("tile_cuvf=3x3", 10), 0);
}

TEST(bad_input_is_refused)
{
    AVFrame *frame = new_frame("nv12", 512, 256);
    check_refused_at_set_up("tile_cuvf=33x1", &frame, "16896x256");
    check_refused_at_set_up("tile_cuvf=70000x70000", &frame, "layout=70000x70000");
    check_refused_at_set_up("tile_cuvf=2x2:5", &frame, "nb_frames");
    set_variable("CUVF_HELD_MIB", "1");
    opened_graph("tile_cuvf=2x2", &frame);
    check_refused_at_set_up("tile_cuvf=2x2:overlap=1", &frame, "CUVF_HELD_MIB");
}
