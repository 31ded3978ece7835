/* Frames to tensors, for cuvf.h. */
#include <libavutil/mem.h>

#include "api/public.h"
#include "checks.h"
#include "item.h"

DECLARE_GPU_KERNEL(tensor);

struct CuvfTensorWriter {
    CuvfTensorFormat format;
    TensorParams params;
    GpuStream stream;
    TensorItem *described;
    unsigned described_bytes;
};

static TensorParams params_for(const CuvfTensorFormat *format)
{
    const CuvfTensorSteps steps = tensor_dense_steps(format);
    TensorParams params = {.item_step = (int64_t)steps.item,
                           .channel_step = (int64_t)steps.channel,
                           .pixel_step = (int32_t)steps.pixel,
                           .element_bytes = tensor_element_bytes(format),
                           .width = format->width,
                           .height = format->height};
    for (int i = 0; i < 3; i++) {
        const float deviation = format->deviation[i] > 0 ? format->deviation[i] : 1;
        params.fill[i] = format->fill[i];
        params.gain[i] = format->type == CUVF_TENSOR_U8 ? 255 : 1 / deviation;
        params.bias[i] = -format->mean[i] / deviation;
    }
    return params;
}

int cuvf_tensor_writer_create(CuvfTensorWriter **writer, const CuvfTensorFormat *format)
{
    CuvfTensorFormat copy;
    *writer = NULL;
    const int status = tensor_format_read(&copy, format);
    if (status < 0)
        return status;
    if (!(*writer = av_mallocz(sizeof(**writer))))
        return AVERROR(ENOMEM);
    (*writer)->format = copy;
    (*writer)->params = params_for(&copy);
    return 0;
}

/* Nothing is written unless every item is good. */
static int describe_items(CuvfTensorWriter *writer, CuvfTensorItem *items, int count)
{
    av_fast_malloc(&writer->described, &writer->described_bytes, count * sizeof(TensorItem));
    int status = writer->described ? 0 : AVERROR(ENOMEM);
    for (int i = 0; status >= 0 && i < count; i++) {
        if ((status = tensor_adopt_device(&writer->stream, items[i].frame, i)) >= 0)
            status = tensor_item_describe(&writer->format, &items[i], i, &writer->described[i]);
    }
    return status;
}

static int launch(CuvfTensorWriter *writer, DeviceAddress tensor, int first, int count)
{
    TensorParams *params = &writer->params;
    params->address = tensor + first * params->item_step;
    memcpy(params->items, writer->described + first, count * sizeof(TensorItem));
    const GpuGrid grid = {blocks_for(params->width, TENSOR_THREADS_X),
                          blocks_for(params->height, TENSOR_THREADS_Y * TENSOR_ROWS), TENSOR_THREADS_X,
                          TENSOR_THREADS_Y, count};
    return gpu_launch(&writer->stream, &GPU_KERNEL(tensor), grid, params);
}

int cuvf_tensor_write(CuvfTensorWriter *writer, CuvfTensorItem *items, int count, void *tensor, size_t size,
                      CuvfStream stream)
{
    if (!writer || count < 0 || (count && (!items || !tensor)))
        return PUBLIC_ERROR("cuvf_tensor_write() needs a writer, items, a count from 0 up and a tensor.");
    const TensorParams *params = &writer->params;
    if (size / params->item_step < (size_t)count)
        return PUBLIC_ERROR("A tensor of %zu bytes cannot hold %d items of %" PRId64 " bytes.", size, count,
                            params->item_step);
    if (!count)
        return 0;

    int status = describe_items(writer, items, count);
    if (status < 0 ||
        (status = tensor_check_memory(&writer->stream, &writer->format, tensor, count * params->item_step)) < 0 ||
        (status = gpu_begin_on(&writer->stream, stream)) < 0)
        return status;
    for (int first = 0; status >= 0 && first < count; first += TENSOR_MAX_ITEMS)
        status = launch(writer, (DeviceAddress)tensor, first, FFMIN(count - first, TENSOR_MAX_ITEMS));
    return gpu_end(&writer->stream, status);
}

void cuvf_tensor_writer_free(CuvfTensorWriter **writer)
{
    if (!*writer)
        return;
    gpu_stream_close(&(*writer)->stream);
    av_free((*writer)->described);
    av_freep(writer);
}
