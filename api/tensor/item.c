#include "item.h"

#include <libavutil/pixdesc.h>

#include "api/public.h"
#include "engine/pass/image.h"
#include "hwctx/pool.h"
#include "video/matrix.h"

/* One thread reads the whole of a pixel's window. */
#define MAX_ANTIALIASED_SHRINK 256

static int64_t fixed_point(double value)
{
    return llround(value * 0x1p32);
}

static TensorAxis axis_onto(const Axis *axis, int pixels, bool antialiased)
{
    const double step = (double)axis->extent / pixels / axis->spacing;
    const double radius = antialiased ? fmax(step, 1) : 1;
    return (TensorAxis){fixed_point(step / 2 - axis->origin / axis->spacing), fixed_point(step), fixed_point(radius),
                        (float)(1 / radius), axis->count - 1};
}

static CuvfRect placement(const CuvfTensorFormat *format, const Video *video)
{
    CuvfRect placed = {0, 0, format->width, format->height};
    if (format->fit == CUVF_TENSOR_STRETCH)
        return placed;
    const double pixel_aspect = video->aspect.num > 0 && video->aspect.den > 0 ? av_q2d(video->aspect) : 1;
    const double shape = video->width * pixel_aspect / video->height;
    placed.width = (int)lround(av_clipd(format->height * shape, 1, format->width));
    placed.height = (int)lround(av_clipd(format->width / shape, 1, format->height));
    placed.x = (format->width - placed.width) / 2;
    placed.y = (format->height - placed.height) / 2;
    return placed;
}

static bool set_matrix(TensorItem *described, const Image *image, enum CuvfTensorOrder order)
{
    Matrix from_rgb;
    if (!matrix_from_rgb(image->matrix, &from_rgb))
        return false;
    Matrix to_rgb = matrix_inverse(from_rgb);
    if (order == CUVF_TENSOR_BGR)
        to_rgb = matrix_product((Matrix){{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}}, to_rgb);
    affine_store(affine_then(image_decoding(image), affine_of(to_rgb)), described->matrix);
    return true;
}

/* Whether `count` components, from `first` on, are interleaved with nothing else in rows that hold a whole strip. */
static bool is_dense(const Image *image, int first, int count)
{
    const Component *components = image->components + first;
    const int bytes = image->layout.bytes;
    const SampleGrid *last = &components[count - 1].grid;
    return components->x.count * count >= TENSOR_STRIP_SAMPLES && components->grid.step == count * bytes &&
           last->address == components->grid.address + (DeviceAddress)(count - 1) * bytes;
}

/* The image of the item's crop, whose size is left in `video`. */
static int cropped_image(const CuvfTensorItem *item, int index, Video *video, Image *image)
{
    const AVFrame *frame = item->frame;
    if (FFMAX((unsigned)frame->width, (unsigned)frame->height) > GPU_MAX_SIDE || !frame_is_visible(frame))
        return PUBLIC_ERROR("Tensor item %d is %dx%d: each side must be from 1 to %d after the frame's crop fields.",
                            index, frame->width, frame->height, GPU_MAX_SIDE);
    *video = video_of_frame(frame);
    Layout layout;
    if (!layout_of(video->format, &layout))
        return PUBLIC_ERROR("Tensor item %d has the format %s: use 8- to 16-bit YUV or RGB, such as nv12.", index,
                            av_get_pix_fmt_name(video->format));

    CuvfRect crop = item->crop;
    if (!crop.x && !crop.y && !crop.width && !crop.height)
        crop = (CuvfRect){0, 0, video->width, video->height};
    if (crop.x < 0 || crop.y < 0 || crop.width < 1 || crop.height < 1 || crop.width > video->width - crop.x ||
        crop.height > video->height - crop.y)
        return PUBLIC_ERROR("Tensor item %d has a crop of %dx%d at %d,%d, which is not within its %dx%d picture.",
                            index, crop.width, crop.height, crop.x, crop.y, video->width, video->height);

    /* The matrix of untagged video goes by the height of the whole picture. */
    video->matrix = video_matrix(video);
    video->width = crop.width;
    video->height = crop.height;
    const GpuPicture picture = gpu_picture_of(frame);
    *image = image_of(&picture, video, (int)frame->crop_left + crop.x, (int)frame->crop_top + crop.y);
    return 0;
}

int tensor_item_describe(const CuvfTensorFormat *format, CuvfTensorItem *item, int index, TensorItem *described)
{
    Video video;
    Image image;
    const int status = cropped_image(item, index, &video, &image);
    if (status < 0)
        return status;
    const CuvfRect placed = item->placed = placement(format, &video);
    const bool antialiased = format->resize == CUVF_TENSOR_ANTIALIASED;
    if (antialiased &&
        (video.width > placed.width * MAX_ANTIALIASED_SHRINK || video.height > placed.height * MAX_ANTIALIASED_SHRINK))
        return PUBLIC_ERROR("Tensor item %d would shrink by more than %d times: put scale_cuvf before it.", index,
                            MAX_ANTIALIASED_SHRINK);

    *described = (TensorItem){.left = placed.x,
                              .top = placed.y,
                              .width = placed.width,
                              .height = placed.height,
                              .bytes = image.layout.bytes,
                              .mask = image_mask(&image)};
    for (int i = 0; i < 3 && image_has(&image, i); i++)
        described->grids[i] = image.components[i].grid;
    for (int i = 0; i < 2; i++) {
        described->x[i] = axis_onto(&image.components[i].x, placed.width, antialiased);
        described->y[i] = axis_onto(&image.components[i].y, placed.height, antialiased);
        described->dense[i] = is_dense(&image, i, i + 1);
    }
    if (!set_matrix(described, &image, format->order))
        return PUBLIC_ERROR("Tensor item %d has the colour space %s, which is not a matrix: convert it first.", index,
                            av_color_space_name(image.matrix));
    return 0;
}
