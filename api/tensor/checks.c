#include "checks.h"

#include "api/public.h"
#include "hwctx/picture.h"
#include "hwctx/pool.h"
#include "hwctx/reach.h"
#include "plugin/numbers.h"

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

int tensor_format_read(CuvfTensorFormat *copy, const CuvfTensorFormat *format)
{
    const int status = PUBLIC_STRUCT_READ(copy, format, CuvfTensorFormat, fill);
    return status < 0 ? status : check_format(copy);
}

int tensor_element_bytes(const CuvfTensorFormat *format)
{
    static const int bytes[] = {[CUVF_TENSOR_F32] = 4, [CUVF_TENSOR_F16] = 2, [CUVF_TENSOR_U8] = 1};
    return bytes[format->type];
}

CuvfTensorSteps tensor_dense_steps(const CuvfTensorFormat *format)
{
    const size_t element = tensor_element_bytes(format);
    const size_t row = element * format->width;
    const size_t channel = row * format->height;
    return format->layout == CUVF_TENSOR_NCHW ? (CuvfTensorSteps){3 * channel, channel, row, element}
                                              : (CuvfTensorSteps){3 * channel, element, 3 * row, 3 * element};
}

int tensor_adopt_device(GpuStream *stream, const AVFrame *frame, int index)
{
    if (!frame || frame->format != AV_PIX_FMT_CUDA || !frame->hw_frames_ctx)
        return PUBLIC_ERROR("Tensor item %d is not a CUDA frame: pass it through hwupload_cuvf first.", index);
    AVBufferRef *device = gpu_frames_device(frame->hw_frames_ctx);
    if (!stream->device)
        return gpu_stream_open_borrowing(stream, device, NULL);
    if (device->data != stream->device->data)
        return PUBLIC_ERROR("Tensor item %d is on another CUDA device context than the first frame was: make a "
                            "writer or reader for each.",
                            index);
    return 0;
}

int tensor_check_memory(const GpuStream *stream, const CuvfTensorFormat *format, const void *tensor, size_t size)
{
    const int element = tensor_element_bytes(format);
    if ((uintptr_t)tensor % element)
        return PUBLIC_ERROR("The tensor's address must be a multiple of its elements' %d bytes.", element);
    int status = gpu_device_enter(stream->device, NULL);
    if (status < 0)
        return status;
    const int first = gpu_reach(stream->device, (uintptr_t)tensor, NULL);
    const int last = first == REACHABLE ? gpu_reach(stream->device, (uintptr_t)tensor + size - 1, NULL) : first;
    if ((status = gpu_device_leave(FFMIN(last, 0), NULL)) < 0)
        return status;
    if (first == REACH_UNKNOWN_MEMORY)
        return PUBLIC_ERROR("The tensor is not in GPU memory: allocate it with cuMemAlloc() or the like.");
    if (first == REACH_OTHER_CONTEXT)
        return PUBLIC_ERROR("The tensor belongs to another CUDA context than the frames: give FFmpeg the same one.");
    return last == REACHABLE ? 0 : PUBLIC_ERROR("The tensor's allocation ends before its %zu bytes do.", size);
}
