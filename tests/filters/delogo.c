#include "tests/auto/twin_cases.h"
#include "tests/reference/planes.h"
#include "tests/support/beside_stock.h"
#include "tests/support/example.h"

EXAMPLES({"delogo_cuvf", "1:1:20:12"})

DRAWN_VALUES({"!delogo.x", "5|12|2+n*9|9-n*3"}, {"!delogo.y", "4|7|3+t*150"}, {"!delogo.w", "24|33|1|30+n*20"},
             {"!delogo.h", "16|21|2"})

typedef struct Area {
    int x, y, width, height;
} Area;

/* Adds the side that lies in this direction, if the picture has it. */
static void add_side(const Plane *plane, int x, int y, bool is_upright, double weight, double sums[2])
{
    if (x < 0 || x >= plane->width || y < 0 || y >= plane->height)
        return;
    for (int along = -1; along <= 1; along++)
        sums[0] += weight / 3 * *value_at(plane, x + along * !is_upright, y + along * is_upright);
    sums[1] += weight;
}

static AVFrame *reference(const AVFrame *in, const Area *area)
{
    const Planes given = planes_of(in);
    Planes result = planes_of(in);
    const double aspect = av_q2d(in->sample_aspect_ratio);
    for (int c = 0; c < component_count(in); c++) {
        const Plane *plane = &given.at[c];
        const int left = (int)floor((double)area->x / plane->block_x) - 1;
        const int right = (int)ceil((double)(area->x + area->width) / plane->block_x);
        const int top = (int)floor((double)area->y / plane->block_y) - 1;
        const int bottom = (int)ceil((double)(area->y + area->height) / plane->block_y);
        EACH_SAMPLE(in, c, x, y) {
            if (x <= left || x >= right || y <= top || y >= bottom)
                continue;
            double sums[2] = {0};
            add_side(plane, left, y, true, 1 / ((x - left) * aspect), sums);
            add_side(plane, right, y, true, 1 / ((right - x) * aspect), sums);
            add_side(plane, x, top, false, 1.0 / (y - top), sums);
            add_side(plane, x, bottom, false, 1.0 / (bottom - y), sums);
            if (sums[1] > 0)
                *value_at(&result.at[c], x, y) = sums[0] / sums[1];
        }
    }
    return planes_store(&result, copy_frame(in));
}

TEST(matches_arithmetic_in_every_format_and_at_the_edges)
{
    static const Area areas[] = {{5, 3, 40, 13}, {0, 0, 10, 6},  {50, 12, 90, 90}, {-9, 4, 99, 5},
                                 {8, 8, 1, 1},   {0, 0, 99, 99}, {80, 2, 4, 4}};
    for (int i = 0; native_format(i); i++) {
        AVFrame *in = noise_frame(native_format(i), 67, 21, i);
        in->sample_aspect_ratio = (AVRational){3 + i % 2, 3};
        EACH(area, areas) {
            const char *filter = text("delogo_cuvf=%d:%d:%d:%d", area->x, area->y, area->width, area->height);
            trying("%s on %s", filter, native_format(i));
            CHECK_FRAMES(filtered(filter, to_gpu(in)), reference(in, area), 1);
        }
    }
}

TEST(the_area_moves_with_its_expressions)
{
    AVFrame *in = noise_frame("nv12", 40, 20, 1);
    const Frames *out = all_to_host(filtered_frames("delogo_cuvf=x=2+4*n:y=2+t*50:w=8:h=6", &in, 0, 3));
    for (int n = 0; n < 3; n++)
        CHECK_FRAMES(out->at[n], reference(in, &(Area){2 + 4 * n, 2 + 2 * n, 8, 6}), 1);
}

TEST(bad_options_are_named)
{
    AVFrame *in = new_frame("nv12", 16, 16);
    CHECK_REFUSED("delogo_cuvf=x=1:y=1:w=4", in, "The option h is not set");
    CHECK_REFUSED("delogo_cuvf=iw-9:1:4:4", in, "Bad expression x='iw-9'");
    filtered_frames("delogo_cuvf=40:1:4:4", &in, 0, 2);
    CHECK(logged("The area of 4x4 at 40,1 covers nothing of the 16x16 picture."));
}

TEST(the_twin_is_within_a_level_on_footage)
{
    static const char *const formats[] = {"yuv420p", "yuv422p", "yuv444p", "yuva420p", "gray"};
    EACH(format, formats) {
        AVFrame *in = small_footage(*format);
        check_beside_stock("delogo=31:17:120:61", &in, 1, 0);
        check_beside_stock("delogo=2:1:199:40:show=1", &in, 1, 0);
    }
}
