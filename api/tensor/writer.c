/* The tensor functions of cuvf.h. */
#include <libavutil/mem.h>

#include "api/public.h"
#include "hwctx/picture.h"
#include "hwctx/pool.h"
#include "hwctx/stream.h"
#include "item.h"
#include "plugin/numbers.h"

DECLARE_GPU_KERNEL(tensor);

struct CuvfTensorWriter {
    CuvfTensorFormat format;
    TensorParams params;
    GpuStream stream;
    TensorItem *described;
    unsigned described_bytes;
};

static int check_levels(const CuvfTensorFormat *format, int channel)
{
    USE_DECIMAL_POINTS(NULL);
    const float mean = format->mean[channel];
    const float deviation = format->deviation[channel];
    const float fill = format->fill[channel];
    if (!isfinite(mean) || !isfinite(deviation) || deviation < 0 || !(fill >= 0 && fill <= 1))
        return PUBLIC_ERROR(
            "A tensor needs a finite mean, a positive deviation and a fill from 0 to 1, not %g, %g and %g.", mean,
            deviation, fill);
    if (format->type == CUVF_TENSOR_U8 && (mean != 0 || (deviation != 0 && deviation != 1)))
        return PUBLIC_ERROR("A U8 tensor takes no mean or deviation: use F16 or F32.");
    return 0;
}

static int check_format(const CuvfTensorFormat *format)
{
    if (format->width < 1 || format->height < 1 || format->width > GPU_MAX_SIDE || format->height > GPU_MAX_SIDE)
        return PUBLIC_ERROR("The tensor size %dx%d is out of range: each side must be from 1 to %d.", format->width,
                            format->height, GPU_MAX_SIDE);
    if (format->layout > CUVF_TENSOR_NHWC || format->type > CUVF_TENSOR_U8 || format->order > CUVF_TENSOR_BGR ||
        format->fit > CUVF_TENSOR_LETTERBOX || format->resize > CUVF_TENSOR_BILINEAR)
        return PUBLIC_ERROR("The tensor's layout, type, order, fit or resize is not one that cuvf %s knows.",
                            cuvf_version());
    int status = 0;
    for (int channel = 0; status >= 0 && channel < 3; channel++)
        status = check_levels(format, channel);
    return status;
}

static TensorParams params_for(const CuvfTensorFormat *format)
{
    static const int element_bytes[] = {[CUVF_TENSOR_F32] = 4, [CUVF_TENSOR_F16] = 2, [CUVF_TENSOR_U8] = 1};
    const int bytes = element_bytes[format->type];
    const int64_t channel_bytes = (int64_t)format->width * format->height * bytes;
    const bool planar = format->layout == CUVF_TENSOR_NCHW;
    TensorParams params = {.item_step = 3 * channel_bytes,
                           .channel_step = planar ? channel_bytes : bytes,
                           .pixel_step = planar ? bytes : 3 * bytes,
                           .element_bytes = bytes,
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
    int status = PUBLIC_STRUCT_READ(&copy, format, CuvfTensorFormat, fill);
    if (status < 0 || (status = check_format(&copy)) < 0)
        return status;
    if (!(*writer = av_mallocz(sizeof(**writer))))
        return AVERROR(ENOMEM);
    (*writer)->format = copy;
    (*writer)->params = params_for(&copy);
    return 0;
}

static int adopt_device(CuvfTensorWriter *writer, const AVFrame *frame, int index)
{
    if (!frame || frame->format != AV_PIX_FMT_CUDA || !frame->hw_frames_ctx)
        return PUBLIC_ERROR("Tensor item %d is not a CUDA frame: pass it through hwupload_cuvf first.", index);
    AVBufferRef *device = gpu_frames_device(frame->hw_frames_ctx);
    if (!writer->stream.device)
        return gpu_stream_open_borrowing(&writer->stream, device, NULL);
    if (device->data != writer->stream.device->data)
        return PUBLIC_ERROR("Tensor item %d is on another CUDA device context than the writer's first frame: make a "
                            "writer for each.",
                            index);
    return 0;
}

/* Nothing is written unless every item is good. */
static int describe_items(CuvfTensorWriter *writer, CuvfTensorItem *items, int count)
{
    av_fast_malloc(&writer->described, &writer->described_bytes, count * sizeof(TensorItem));
    int status = writer->described ? 0 : AVERROR(ENOMEM);
    for (int i = 0; status >= 0 && i < count; i++) {
        if ((status = adopt_device(writer, items[i].frame, i)) >= 0)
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
    if ((uintptr_t)tensor % params->element_bytes)
        return PUBLIC_ERROR("The tensor's address must be a multiple of its elements' %d bytes.",
                            params->element_bytes);
    if (!count)
        return 0;

    int status = describe_items(writer, items, count);
    if (status < 0 || (status = gpu_begin_on(&writer->stream, stream)) < 0)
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
