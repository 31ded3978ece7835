/* Tensors to frames, for cuvf.h. */
#include <libavutil/mem.h>
#include <libavutil/pixdesc.h>

#include "api/public.h"
#include "checks.h"
#include "engine/pass/image.h"
#include "kernels/tensor/to_frame.h"

DECLARE_GPU_KERNEL(tensor_to_frame);

struct CuvfTensorReader {
    CuvfTensorFormat format;
    GpuStream stream;
    ToFrameItem *described;
    unsigned described_bytes;
};

int cuvf_tensor_reader_create(CuvfTensorReader **reader, const CuvfTensorFormat *format)
{
    CuvfTensorFormat copy;
    *reader = NULL;
    const int status = tensor_format_read(&copy, format);
    if (status < 0)
        return status;
    if (!(*reader = av_mallocz(sizeof(**reader))))
        return AVERROR(ENOMEM);
    (*reader)->format = copy;
    return 0;
}

/* Chroma is the mean of the two pixels' worth of picture around its site. The first weight is the outer pixel's. */
static void weigh_site(double site, float weights[3])
{
    weights[0] = site == 0.5 ? 0 : 0.25F;
    weights[1] = site == 1 ? 0.25F : 0.5F;
    weights[2] = site == 0 ? 0.25F : 0.5F;
}

static void describe_samples(ToFrameItem *item, const Image *image, enum AVChromaLocation siting)
{
    const Layout *layout = &image->layout;
    *item = (ToFrameItem){.chroma_shift_x = layout->chroma_shift_x,
                          .chroma_shift_y = layout->chroma_shift_y,
                          .bytes = layout->bytes,
                          .shift = layout->shift,
                          .highest_code = image_quantiser(image, false).highest_code};
    const double down = site_down(siting);
    item->outer_row = down == 0 ? -1 : down == 1 ? TO_FRAME_ROWS : 0;
    weigh_site(site_across(siting), item->column_weights);
    weigh_site(down, item->row_weights);
    const int run = TO_FRAME_COLUMNS * layout->bytes;
    SampleGrid *grids = item->grids;
    for (int i = 0; i < 4; i++) {
        grids[i] = image->components[i].grid;
        item->adjacent[i] = grids[i].step == layout->bytes && grid_is_aligned_to(&grids[i], run);
    }
    item->interleaved = grids[1].step == 2 * layout->bytes && grids[2].address == grids[1].address + layout->bytes &&
                        grid_is_aligned_to(&grids[1], run);
}

static int describe(const CuvfTensorFormat *format, const AVFrame *frame, int index, ToFrameItem *item)
{
    if (frame->width != format->width || frame->height != format->height || frame->crop_left || frame->crop_right ||
        frame->crop_top || frame->crop_bottom)
        return PUBLIC_ERROR("The frame for tensor item %d is %dx%d: it must be %dx%d, with no crop fields.", index,
                            frame->width, frame->height, format->width, format->height);
    Layout layout;
    if (!layout_of(frame_sample_format(frame), &layout) || !layout.has_chroma || has_rare_chroma(&layout))
        return PUBLIC_ERROR(
            "The frame for tensor item %d has the format %s: use 8- to 16-bit YUV or RGB, such as nv12.", index,
            av_get_pix_fmt_name(frame_sample_format(frame)));
    const Image image = image_of_frame(frame);
    Matrix from_rgb;
    if (!matrix_from_rgb(image.matrix, &from_rgb))
        return PUBLIC_ERROR("The frame for tensor item %d has the colour space %s, which is not a matrix: tag it "
                            "with another.",
                            index, av_color_space_name(image.matrix));
    if (format->order == CUVF_TENSOR_BGR)
        from_rgb = matrix_product(from_rgb, (Matrix){{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}});
    describe_samples(item, &image, frame->chroma_location);
    affine_store(affine_then(affine_of(from_rgb), image_encoding(&image)), item->matrix);
    return 0;
}

/* Nothing is written unless every frame is good. */
static int describe_frames(CuvfTensorReader *reader, AVFrame *const *frames, int count)
{
    av_fast_malloc(&reader->described, &reader->described_bytes, count * sizeof(ToFrameItem));
    int status = reader->described ? 0 : AVERROR(ENOMEM);
    for (int i = 0; status >= 0 && i < count; i++) {
        if ((status = tensor_adopt_device(&reader->stream, frames[i], i)) >= 0)
            status = describe(&reader->format, frames[i], i, &reader->described[i]);
    }
    return status;
}

/* Gives the bytes from the first element to the end of the last. */
static int check_steps(const CuvfTensorFormat *format, const CuvfTensorSteps *steps, int count, size_t size,
                       size_t *extent)
{
    const size_t element = tensor_element_bytes(format);
    if ((steps->item | steps->channel | steps->row | steps->pixel) % element)
        return PUBLIC_ERROR("The tensor's steps must be multiples of its elements' %zu bytes.", element);
    const size_t axes[][2] = {{steps->item, count - 1},
                              {steps->channel, 2},
                              {steps->row, format->height - 1},
                              {steps->pixel, format->width - 1}};
    bool fits = element <= size;
    *extent = element;
    for (size_t i = 0; fits && i < FF_ARRAY_ELEMS(axes); i++) {
        fits = !axes[i][1] || axes[i][0] <= (size - *extent) / axes[i][1];
        *extent += axes[i][0] * axes[i][1];
    }
    return fits ? 0
                : PUBLIC_ERROR("A tensor of %zu bytes cannot hold %d items of %dx%d.", size, count, format->width,
                               format->height);
}

static ToFrameParams params_for(const CuvfTensorFormat *format, const CuvfTensorSteps *steps, const void *tensor)
{
    const size_t element = tensor_element_bytes(format);
    const size_t offsets = (uintptr_t)tensor | steps->item | steps->channel | steps->row;
    ToFrameParams params = {.item_step = (int64_t)steps->item,
                            .channel_step = (int64_t)steps->channel,
                            .row_step = (int64_t)steps->row,
                            .pixel_step = (int64_t)steps->pixel,
                            .element_bytes = (int32_t)element,
                            .width = format->width,
                            .height = format->height,
                            .adjacent = steps->pixel == element && offsets % (TO_FRAME_COLUMNS * element) == 0};
    for (int i = 0; i < 3; i++) {
        const float deviation = format->deviation[i] > 0 ? format->deviation[i] : 1;
        params.gain[i] = format->type == CUVF_TENSOR_U8 ? 1.0F / 255 : deviation;
        params.bias[i] = format->mean[i];
    }
    return params;
}

int cuvf_tensor_read(CuvfTensorReader *reader, AVFrame *const *frames, int count, const void *tensor, size_t size,
                     const CuvfTensorSteps *steps, CuvfStream stream)
{
    if (!reader || count < 0 || (count && (!frames || !tensor)))
        return PUBLIC_ERROR("cuvf_tensor_read() needs a reader, frames, a count from 0 up and a tensor.");
    if (!count)
        return 0;
    const CuvfTensorFormat *format = &reader->format;
    const CuvfTensorSteps given = steps ? *steps : tensor_dense_steps(format);
    size_t extent = 0;
    int status = check_steps(format, &given, count, size, &extent);
    if (status < 0 || (status = describe_frames(reader, frames, count)) < 0 ||
        (status = tensor_check_memory(&reader->stream, format, tensor, extent)) < 0 ||
        (status = gpu_begin_on(&reader->stream, stream)) < 0)
        return status;

    ToFrameParams params = params_for(format, &given, tensor);
    for (int first = 0; status >= 0 && first < count; first += TO_FRAME_MAX_ITEMS) {
        const GpuGrid grid = {blocks_for(params.width, TO_FRAME_THREADS_X * TO_FRAME_COLUMNS),
                              blocks_for(params.height, TO_FRAME_THREADS_Y * TO_FRAME_ROWS), TO_FRAME_THREADS_X,
                              TO_FRAME_THREADS_Y, FFMIN(count - first, TO_FRAME_MAX_ITEMS)};
        params.address = (DeviceAddress)tensor + first * given.item;
        memcpy(params.items, reader->described + first, grid.blocks_z * sizeof(ToFrameItem));
        status = gpu_launch(&reader->stream, &GPU_KERNEL(tensor_to_frame), grid, &params);
    }
    return gpu_end(&reader->stream, status);
}

void cuvf_tensor_reader_free(CuvfTensorReader **reader)
{
    if (!*reader)
        return;
    gpu_stream_close(&(*reader)->stream);
    av_free((*reader)->described);
    av_freep(reader);
}
