/* Filling rectangles, and passes that write into one, in every format that kernels can address. */
#include "engine/pass/fill.h"
#include "engine/pass/paint.h"
#include "hwctx/download.h"
#include "tests/reference/planes.h"
#include "tests/support/pass_rig.h"

#define WIDTH 70
#define HEIGHT 22

typedef struct Canvas {
    PassRig *rig;
    GpuScratch memory;
    GpuPicture picture;
    Video video;
} Canvas;

static void free_canvas(void *resource)
{
    Canvas *canvas = resource;
    gpu_buffer_free(&canvas->rig->stream, &canvas->memory.buffer);
}

static Canvas *begin_canvas(const AVFrame *like)
{
    Canvas *canvas = scratch(sizeof(*canvas));
    canvas->video = video_of_frame(like);
    canvas->picture = (GpuPicture){.format = like->format, .width = like->width, .height = like->height};
    canvas->rig = new_pass_rig();
    at_test_end(free_canvas, canvas);
    CHECK_OK(gpu_begin(&canvas->rig->stream));
    CHECK_OK(gpu_scratch_assign(&canvas->rig->stream, &canvas->memory, &canvas->picture));
    return canvas;
}

static AVFrame *end_canvas(Canvas *canvas, const AVFrame *like)
{
    AVFrame *result = copy_frame(like);
    CHECK_OK(gpu_download_copy(&canvas->rig->stream, result, &canvas->picture));
    CHECK_OK(gpu_end(&canvas->rig->stream, DRIVER_CALL(NULL, cuStreamSynchronize, canvas->rig->stream.handle)));
    return result;
}

static void paint_both(Canvas *canvas, Planes *expected, const uint8_t rgba[4], const Rect *rects, int count)
{
    Paint paint;
    CHECK_OK(paint_of(rgba, &canvas->video, &paint, NULL));
    CHECK_OK(fill_run(&canvas->rig->stream, &canvas->picture, &canvas->video, paint.samples, rects, count));
    double values[] = {rgba[0] / 255.0, rgba[1] / 255.0, rgba[2] / 255.0, rgba[3] / 255.0};
    rgb_to_ycbcr(expected->matrix, values);
    for (const Rect *rect = rects; rect < rects + count; rect++) {
        for (int i = 0; i < 4 * rect->width * rect->height; i++) {
            const Plane *plane = &expected->at[i % 4];
            *value_at(plane, (rect->x + i / 4 % rect->width) / plane->block_x,
                      (rect->y + i / 4 / rect->width) / plane->block_y) = values[i % 4];
        }
    }
}

TEST(rectangles_are_filled_in_every_format)
{
    Rect rects[20] = {{3, 1, 59, 5}, {0, 9, 0, 3}, {WIDTH - 1, 0, 1, HEIGHT}};
    for (int i = 3; i < 20; i++)
        rects[i] = (Rect){3 * i, i, 1 + i % 5, 2};
    for (const AVPixFmtDescriptor *format = NULL; (format = av_pix_fmt_desc_next(format));) {
        Layout layout;
        if (!layout_of(av_pix_fmt_desc_get_id(format), &layout))
            continue;
        trying("%s", format->name);
        const size_t mark = resource_mark();
        AVFrame *like = new_frame(format->name, WIDTH, HEIGHT);
        if (!layout.rgb)
            tag_sdr(like, AVCOL_SPC_BT709, layout.depth == 12 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        Planes expected = planes_like(like);
        Canvas *canvas = begin_canvas(like);
        paint_both(canvas, &expected, (uint8_t[]){0, 0, 0, 255}, &(Rect){0, 0, WIDTH, HEIGHT}, 1);
        paint_both(canvas, &expected, (uint8_t[]){200, 30, 90, 77}, rects, FF_ARRAY_ELEMS(rects));
        const AVFrame *actual = end_canvas(canvas, like);
        /* Such a pixel pair is painted whole. */
        for (int i = 0; layout.chroma_shift_x && !layout.components[1].plane && i < WIDTH * HEIGHT; i++) {
            if (*value_at(&expected.at[1], i % WIDTH / 2, i / WIDTH) != 0)
                expected.at[0].values[i] = expected.at[0].values[WIDTH - 1];
        }
        CHECK_FRAMES(actual, planes_store(&expected, like), 0);
        release_since(mark);
    }
}

static GpuPicture part_at(GpuPicture picture, int x, int y)
{
    Layout layout;
    layout_of(picture.format, &layout);
    for (int plane = 0; plane < 3 && picture.planes[plane]; plane++)
        picture.planes[plane] +=
            (y >> (plane ? layout.chroma_shift_y : 0)) * picture.pitches[plane] + plane_offset(&layout, plane, x);
    return picture;
}

TEST(a_pass_writes_only_its_rectangle)
{
    static const char *const formats[] = {"nv12", "p010", "yuv444p", "bgr0"};
    static const Rect places[] = {{6, 2, 40, 12}, {32, 10, 38, 12}, {16, 0, 22, 18}};
    EACH(from, formats) {
        EACH(to, formats) {
            EACH(place, places) {
                trying("%s to %s at %d", *from, *to, place->x);
                const size_t mark = resource_mark();
                const AVFrame *input = scene_frame(*from, 40, 12, 1);
                AVFrame *like = new_frame(*to, WIDTH, HEIGHT);
                const GpuPicture source = gpu_picture_of(to_gpu(input));
                Canvas *canvas = begin_canvas(like);
                Planes expected = planes_like(like);
                paint_both(canvas, &expected, (uint8_t[]){9, 200, 90, 255}, &(Rect){0, 0, WIDTH, HEIGHT}, 1);

                const GpuPicture part = part_at(canvas->picture, place->x, place->y);
                const AVFrame *tile = new_frame(*to, place->width, place->height);
                const Pass pass = {
                    .in = video_of_frame(input), .out = video_of_frame(tile), .kernel = RESAMPLE_BILINEAR};
                CHECK_OK(pass_run(&canvas->rig->runner, &canvas->rig->stream, &pass, &source, &part));
                const AVFrame *actual = end_canvas(canvas, like);

                tile = reference_pass(input, tile, "bilinear", false, NULL, NULL);
                planes_store(&expected, like);
                for (int c = 0; c < 3; c++) {
                    EACH_SAMPLE(tile, c, x, y)
                        set_sample(like, c, place->x / expected.at[c].block_x + x,
                                   place->y / expected.at[c].block_y + y, sample(tile, c, x, y));
                }
                CHECK_FRAMES(actual, like, 1);
                release_since(mark);
            }
        }
    }
}
