/* drawbox_cuvf and drawgrid_cuvf. */
#include <libavfilter/buffersrc.h>
#include <libavutil/detection_bbox.h>

#include "tests/auto/twin_cases.h"
#include "tests/reference/planes.h"
#include "tests/support/beside_stock.h"
#include "tests/support/example.h"

EXAMPLES({"drawbox_cuvf", "iw/4:ih/4:iw/2:ih/2:red@0.5", .changes_flat_pictures = true},
         {"drawgrid_cuvf", "w=5:h=4", .changes_flat_pictures = true})

#define COLOURS "red|0x20a060@0.4|white@0.8|black@0.5|invert"
DRAWN_VALUES({"drawbox.x", "9|-5|iw/4|(iw-w)/2"}, {"drawbox.y", "6|-3|ih-h-1|vsub*7"},
             {"drawbox.width", "41|iw/2|fill|w"}, {"drawbox.height", "30|ih/3|500|dar*9"}, {"!drawbox.color", COLOURS},
             {"drawbox.thickness", "1|8|fill|0"}, {"drawbox.box_source", ""}, {"drawgrid.x", "3|-7|iw/2"},
             {"drawgrid.y", "4|-1"}, {"!drawgrid.width", "16|7|iw/3|1"}, {"drawgrid.height", "10|ih/3|3"},
             {"!drawgrid.color", COLOURS}, {"drawgrid.thickness", "2|5|fill"},
             /* In FFmpeg 5.1, these stock filters crash on RGB with alpha. */
             {"drawbox.replace", ""}, {"drawgrid.replace", ""})

typedef struct Shape {
    bool is_grid;
    int x, y, width, height, thickness;
} Shape;

static bool is_on_line(int place, int start, int period, int thickness)
{
    return (place - start) - period * floor((double)(place - start) / period) < thickness;
}

static bool is_painted(const Shape *shape, int x, int y)
{
    if (shape->is_grid)
        return is_on_line(x, shape->x, shape->width, shape->thickness) ||
               is_on_line(y, shape->y, shape->height, shape->thickness);
    const int depth = FFMIN(FFMIN(x - shape->x, shape->x + shape->width - 1 - x),
                            FFMIN(y - shape->y, shape->y + shape->height - 1 - y));
    return depth >= 0 && depth < shape->thickness;
}

/* The share of a sample's pixels that are painted. */
static double coverage(const Shape *shape, const Planes *planes, const Plane *plane, int x, int y)
{
    double painted = 0;
    double all = 0;
    for (int row = y * plane->block_y; row < FFMIN((y + 1) * plane->block_y, planes->height); row++) {
        for (int column = x * plane->block_x; column < FFMIN((x + 1) * plane->block_x, planes->width); column++, all++)
            painted += is_painted(shape, column, row);
    }
    return painted / all;
}

#define COLOUR "0xe04010"
#define OPACITY 0.6

static AVFrame *reference(const AVFrame *in, const Shape *shape, double opacity, bool replaces)
{
    Planes planes = planes_of(in);
    double colour[] = {0xe0 / 255.0, 0x40 / 255.0, 0x10 / 255.0, opacity};
    rgb_to_ycbcr(planes.matrix, colour);
    for (int c = 0; c < 3 + replaces; c++) {
        EACH_SAMPLE(in, c, x, y) {
            double *value = value_at(&planes.at[c], x, y);
            *value += (colour[c] - *value) * (replaces ? 1 : opacity) * coverage(shape, &planes, &planes.at[c], x, y);
        }
    }
    return planes_store(&planes, copy_frame(in));
}

static const char *filter_for(const Shape *shape, const char *suffix, const char *colour)
{
    return text("draw%s%s=%d:%d:%d:%d:%s:%d", shape->is_grid ? "grid" : "box", suffix, shape->x, shape->y, shape->width,
                shape->height, colour, shape->thickness);
}

static const Shape shapes[] = {{false, 5, 3, 40, 13, 3},  {false, -4, -7, 200, 12, 9}, {false, 33, 2, 1, 1, 3},
                               {false, 2, 4, 90, 90, 99}, {false, 70, 0, 5, 5, 1},     {true, 3, -2, 7, 5, 2},
                               {true, -90, 6, 100, 1, 0}, {true, 0, 0, 2, 50, 1}};

TEST(match_arithmetic_in_every_format)
{
    for (int i = 0; native_format(i); i++) {
        AVFrame *in = noise_frame(native_format(i), 67 + i % 2, 21 + i / 2 % 2, i);
        if (i % 2 && !frame_is_rgb(in))
            tag_sdr(in, AVCOL_SPC_BT709, AVCOL_RANGE_JPEG);
        EACH(shape, shapes) {
            const char *filter = filter_for(shape, "_cuvf", COLOUR "@" AV_STRINGIFY(OPACITY));
            trying("%s on %s", filter, native_format(i));
            CHECK_FRAMES(filtered(filter, to_gpu(in)), reference(in, shape, OPACITY, false), 1);
        }
    }
}

TEST(replace_sets_alpha_where_there_is_any)
{
    static const char *const formats[] = {"yuva420p", "rgba", "rgba64", "yuva422p10", "nv12"};
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *in = noise_frame(*format, 67, 21, 1);
        const char *filter = text("%s:replace=1", filter_for(shapes, "_cuvf", COLOUR "@" AV_STRINGIFY(OPACITY)));
        CHECK_FRAMES(filtered(filter, in), reference(in, shapes, OPACITY, component_count(in) == 4), 1);
    }
}

TEST(invert_turns_luma_or_rgb_over_and_nothing_else)
{
    static const char *const formats[] = {"nv12", "p010", "rgba"};
    EACH(format, formats) {
        trying("%s", *format);
        AVFrame *in = noise_frame(*format, 67, 21, 1);
        AVFrame *expected = copy_frame(in);
        for (int c = 0; c < (frame_is_rgb(in) ? 3 : 1); c++) {
            EACH_SAMPLE(in, c, x, y) {
                if (is_painted(shapes, x, y))
                    set_sample(expected, c, x, y, (1 << frame_depth(in)) - 1 - sample(in, c, x, y));
            }
        }
        CHECK_FRAMES(filtered(filter_for(shapes, "_cuvf", "invert"), in), expected, 0);
    }
}

TEST(measures_may_use_each_other_and_follow_the_size_and_commands)
{
    AVFrame *in = noise_frame("yuv444p", 60, 20, 1);
    Graph *graph = opened_graph("drawbox_cuvf=x=(iw-w)/2:y=t:w=2*h:h=ih/2:t=2:c=" COLOUR, &in);
    CHECK_FRAMES(next_output(graph, in), reference(in, &(Shape){false, 20, 2, 20, 10, 2}, 1, false), 0);
    in = noise_frame("yuv444p", 40, 12, 1);
    CHECK_FRAMES(next_output(graph, in), reference(in, &(Shape){false, 14, 2, 12, 6, 2}, 1, false), 0);
    CHECK_OK(graph_command(graph, "drawbox_cuvf", "h", "fill"));
    CHECK_FRAMES(next_output(graph, in), reference(in, &(Shape){false, 10, 2, 20, 10, 2}, 1, false), 0);
}

TEST(boxes_come_from_detections)
{
    static const Shape found[] = {{false, 4, 2, 20, 12, 2}, {false, 15, 7, 70, 9, 2}, {false, 9, 9, -3, 0, 2}};
    const char *options = "=c=" COLOUR "@0.5:t=2:box_source=side_data_detection_bboxes";
    AVFrame *in = noise_frame("yuv444p", 67, 21, 1);
    CHECK_FRAMES(filtered(text("drawbox_cuvf%s", options), in), in, 0);
    const AVDetectionBBoxHeader *header = av_detection_bbox_create_side_data(in, FF_ARRAY_ELEMS(found));
    CHECK(header);
    const AVFrame *expected = in;
    EACH(shape, found) {
        *av_get_detection_bbox(header, shape - found) =
            (AVDetectionBBox){shape->x, shape->y, shape->width, shape->height};
        expected = reference(expected, shape, 127 / 255.0, false);
    }
    CHECK_FRAMES(filtered(text("drawbox_cuvf%s", options), in), expected, 1);
    check_beside_stock(text("drawbox%s", options), &in, 1, 0);
}

TEST(a_frame_that_is_given_away_is_drawn_on_in_place)
{
    AVFrame *in = to_gpu(noise_frame("nv12", 64, 32, 1));
    const uint8_t *samples = in->data[0];
    Graph *graph = opened_graph("drawbox_cuvf,drawgrid_cuvf,delogo_cuvf=4:4:8:8", &in);
    Frames out = {0};
    CHECK_OK(av_buffersrc_add_frame(graph->sources[0], in));
    CHECK_OK(graph_collect(graph, 0, &out));
    CHECK(out.count == 1 && out.at[0]->data[0] == samples);
}

TEST(bad_options_are_named)
{
    AVFrame *in = new_frame("nv12", 16, 16);
    CHECK_REFUSED("drawbox_cuvf=x=W/2", in, "Bad expression x='W/2'");
    CHECK_REFUSED("drawgrid_cuvf=w=w/3", in, "width='w/3' is not a number");
    CHECK_REFUSED("drawbox_cuvf=c=reed", in, "'reed'");
    CHECK_REFUSED("drawbox_cuvf=box_source=faces", in, "Unknown box_source 'faces'");
}

TEST(the_twins_are_within_a_level_on_footage)
{
    static const char *const formats[] = {"yuv420p", "yuvj422p", "yuva444p", "rgb24", "argb"};
    EACH(format, formats) {
        AVFrame *in = small_footage(*format);
        check_beside_stock("drawbox=31:17:120:61:" COLOUR "@0.4:7,drawbox=170:90:99:99:black@0.5:fill", &in, 1, 0);
        check_beside_stock("drawbox=-3:9:iw/2:ih/2:0x3377cc,drawbox=80:3:40:90:invert:fill", &in, 0, 0);
        check_beside_stock("drawgrid=5:-3:iw/7:17:yellow@0.3:3", &in, 1, 0);
        if (!frame_is_rgb(in))
            check_beside_stock("drawgrid=0:0:9:9:0x123456@0.7:replace=1", &in, 1, 0);
    }
}
