/* The motion search by itself, on motion that is known. */
#include <math.h>

#include "engine/gpu_filter.h"
#include "engine/motion/search.h"
#include "tests/reference/moving_scene.h"

typedef struct Result {
    const MotionVector *cells[2];
    int columns, rows, scale;
    float cut_score;
} Result;

typedef struct Rig {
    GpuFilter gpu;
    MotionSearch search;
} Rig;

static void release(void *resource)
{
    Rig *rig = resource;
    motion_search_free(&rig->search, &rig->gpu.stream);
    gpu_stream_close(&rig->gpu.stream);
}

static const void *read_back(const GpuStream *stream, DeviceAddress address, size_t size)
{
    void *copy = scratch(size);
    CHECK_OK(DRIVER_CALL(NULL, cuMemcpyDtoHAsync, copy, address, size, stream->handle));
    CHECK_OK(DRIVER_CALL(NULL, cuStreamSynchronize, stream->handle));
    return copy;
}

static Result searched(const AVFrame *earlier, const AVFrame *later, int most_pixels)
{
    AVFrame *frames[] = {to_gpu(earlier), to_gpu(later)};
    Rig *rig = scratch(sizeof(*rig));
    Turn *turns = scratch(2 * sizeof(*turns));
    for (int i = 0; i < 2; i++)
        turns[i] = (Turn){&rig->gpu, &frames[i], .pts = i, .serial = i};
    *rig = (Rig){{.turns = turns, .turn_count = 2, .admitted = 2}, {most_pixels, .both_ways = true}};
    GpuStream *stream = &rig->gpu.stream;
    at_test_end(release, rig);
    CHECK_OK(gpu_stream_open(stream, test_device(), 0, NULL));
    CHECK_OK(gpu_begin(stream));
    const Motion *motion;
    CHECK_OK(motion_search(&rig->search, turns, &motion));
    Result result = {.columns = motion->fields->columns,
                     .rows = motion->fields->rows,
                     .scale = rig->search.scale,
                     .cut_score = *(const float *)read_back(stream, motion->cut_score, sizeof(float))};
    for (int i = 0; i < 2; i++)
        result.cells[i] =
            read_back(stream, motion->fields[i].address, sizeof(MotionVector) * result.columns * result.rows);
    CHECK_OK(gpu_end(stream, 0));
    return result;
}

/* The share of cells that are confident and within `tolerance` pixels, of those that stay well inside the picture. */
static double share_found(const Result *result, int way, Course course, double tolerance)
{
    const double unit = (way ? -1.0 : 1.0) * result->scale / MOTION_STEPS;
    const int margin_x = 2 + (int)fabs(course.x) / (MOTION_CELL * result->scale);
    const int margin_y = 2 + (int)fabs(course.y) / (MOTION_CELL * result->scale);
    int found = 0;
    for (int y = margin_y; y < result->rows - margin_y; y++) {
        for (int x = margin_x; x < result->columns - margin_x; x++) {
            const MotionVector *cell = &result->cells[way][y * result->columns + x];
            found += cell->confidence >= 64 && hypot(cell->x * unit - course.x, cell->y * unit - course.y) <= tolerance;
        }
    }
    return (double)found / (result->columns - 2 * margin_x) / (result->rows - 2 * margin_y);
}

TEST(vectors_are_right_to_a_fraction_of_a_pixel_both_ways)
{
    static const Course courses[] = {{0, 0}, {0.3, -0.6}, {-5.5, 2.25}, {19.4, -9.7}};
    EACH(course, courses) {
        trying("%g, %g", course->x, course->y);
        const MovingScene scene = {"nv12", 192, 108, *course};
        const Result result = searched(scene_at(&scene, 0), scene_at(&scene, 1), INT_MAX);
        for (int way = 0; way < 2; way++)
            CHECK_AT_MOST(0.95, share_found(&result, way, *course, 0.2));
        CHECK(result.cut_score < MOTION_CUT_SCORE);
    }
}

TEST(large_pictures_are_searched_smaller)
{
    static const char *const formats[] = {"p010", "bgr0"};
    EACH(format, formats) {
        trying("%s", *format);
        const MovingScene scene = {*format, 201, 119, {7.3, -3.1}, .coarseness = 1};
        const Result result = searched(scene_at(&scene, 0), scene_at(&scene, 1), 128 * 72);
        CHECK_EQUAL(result.scale, 2);
        CHECK_AT_MOST(0.9, share_found(&result, 0, scene.background, 0.4));
    }
}

TEST(flat_pictures_and_stripes_give_no_confidence)
{
    AVFrame *frames[] = {flat_frame("nv12", 64, 40, 16, 128, 128), flat_frame("nv12", 64, 40, 16, 128, 128)};
    EACH_SAMPLE(frames[1], 0, x, y)
        set_sample(frames[1], 0, x, y, 30 + x * x % 190);
    EACH(frame, frames) {
        const Result result = searched(*frame, *frame, INT_MAX);
        for (const MotionVector *cell = result.cells[0];
             cell < result.cells[0] + (ptrdiff_t)result.columns * result.rows; cell++)
            CHECK(!cell->x && !cell->y && !cell->confidence);
        CHECK_NEAR(result.cut_score, 0, 1e-6);
    }
}

TEST(another_scene_is_a_cut)
{
    const AVFrame *scene = scene_at(&(MovingScene){"nv12", 192, 108}, 0);
    const AVFrame *others[] = {scene_at(&(MovingScene){"nv12", 192, 108, .seed = 1}, 0),
                               flat_frame("nv12", 192, 108, 16, 128, 128)};
    EACH(other, others) {
        trying("scene %td", other - others);
        CHECK_AT_MOST(MOTION_CUT_SCORE, searched(scene, *other, INT_MAX).cut_score);
        CHECK_AT_MOST(MOTION_CUT_SCORE, searched(*other, scene, INT_MAX).cut_score);
    }
}
