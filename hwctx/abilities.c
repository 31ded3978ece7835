#include "abilities.h"

#include <pthread.h>
#include <string.h>

#include <libavutil/common.h>

#define FFNV_LOG_FUNC(log, ...) (void)(log)
#define FFNV_DEBUG_LOG_FUNC(log, ...) (void)(log)
#include <ffnvcodec/dynlink_loader.h>

#include "video/layout.h"

#define MACROBLOCK 16

static int try_kernel(const GpuKernel *kernel)
{
    CUmodule module;
    const int result = gpu_module_load(&module, kernel, &(bool){0});
    if (result == DRIVER_OK)
        driver.cuModuleUnload(module);
    return result;
}

bool gpu_can_work(const AVBufferRef *device, const GpuKernel *kernel, size_t bytes, GpuProblem *problem)
{
    size_t available = 0;
    const bool entered = gpu_device_enter_quietly(device);
    int result = entered ? try_kernel(kernel) : DRIVER_INVALID_CONTEXT;
    if (result != DRIVER_OK)
        driver_describe(problem->text, sizeof(problem->text), result, "Loading a kernel");
    else if ((result = driver.cuMemGetInfo(&available, &(size_t){0})) != DRIVER_OK || available < bytes)
        snprintf(problem->text, sizeof(problem->text), "The GPU has %zu MiB free, and this job needs about %zu.",
                 available >> 20, (bytes >> 20) + 1);
    gpu_device_leave_quietly(entered);
    return result == DRIVER_OK && available >= bytes;
}

size_t gpu_memory_size(const AVBufferRef *device)
{
    size_t bytes = 0;
    CUdevice gpu;
    const bool entered = gpu_device_enter_quietly(device);
    if (entered && driver.cuCtxGetDevice(&gpu) == DRIVER_OK)
        driver.cuDeviceTotalMem(&bytes, gpu);
    gpu_device_leave_quietly(entered);
    return bytes;
}

size_t gpu_free_memory(const AVBufferRef *device)
{
    size_t bytes = 0;
    const bool entered = gpu_device_enter_quietly(device);
    if (entered)
        driver.cuMemGetInfo(&bytes, &(size_t){0});
    gpu_device_leave_quietly(entered);
    return bytes;
}

static CuvidFunctions *decoder_library;

static void load_decoder_library(void)
{
    cuvid_load_functions(&decoder_library, NULL);
}

static int decoder_for(enum AVCodecID codec)
{
    static const int decoders[][2] = {
        {AV_CODEC_ID_H264, cudaVideoCodec_H264},        {AV_CODEC_ID_HEVC, cudaVideoCodec_HEVC},
        {AV_CODEC_ID_AV1, cudaVideoCodec_AV1},          {AV_CODEC_ID_VP9, cudaVideoCodec_VP9},
        {AV_CODEC_ID_VP8, cudaVideoCodec_VP8},          {AV_CODEC_ID_MPEG1VIDEO, cudaVideoCodec_MPEG1},
        {AV_CODEC_ID_MPEG2VIDEO, cudaVideoCodec_MPEG2}, {AV_CODEC_ID_MPEG4, cudaVideoCodec_MPEG4},
        {AV_CODEC_ID_VC1, cudaVideoCodec_VC1},          {AV_CODEC_ID_WMV3, cudaVideoCodec_VC1},
        {AV_CODEC_ID_MJPEG, cudaVideoCodec_JPEG}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(decoders); i++) {
        if (decoders[i][0] == (int)codec)
            return decoders[i][1];
    }
    return -1;
}

/* FFmpeg has NVDEC give 4:2:0 for all but HEVC in 4:4:4, unless both are new enough for 4:2:2. */
static bool keeps_chroma(enum AVCodecID codec, const Layout *layout)
{
    return !layout->rgb && layout->has_chroma && !layout->has_alpha &&
           (layout->chroma_shift_y || (!layout->chroma_shift_x && codec == AV_CODEC_ID_HEVC));
}

static bool takes_size(const CUVIDDECODECAPS *limits, int width, int height)
{
    const int64_t across = FFALIGN(width, MACROBLOCK);
    const int64_t down = FFALIGN(height, MACROBLOCK);
    return width >= limits->nMinWidth && height >= limits->nMinHeight && across <= limits->nMaxWidth &&
           down <= limits->nMaxHeight && across * down <= (int64_t)limits->nMaxMBCount * MACROBLOCK * MACROBLOCK;
}

bool gpu_can_decode(const AVBufferRef *device, enum AVCodecID codec, enum AVPixelFormat format, int width, int height)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    Layout layout;
    if (decoder_for(codec) < 0 || !layout_of(format, &layout) || has_rare_chroma(&layout) ||
        !keeps_chroma(codec, &layout))
        return false;
    if (!device)
        return true;
    pthread_once(&once, load_decoder_library);
    if (!decoder_library || !decoder_library->cuvidGetDecoderCaps)
        return false;
    CUVIDDECODECAPS limits = {.eCodecType = decoder_for(codec),
                              .eChromaFormat =
                                  layout.chroma_shift_y ? cudaVideoChromaFormat_420 : cudaVideoChromaFormat_444,
                              .nBitDepthMinus8 = layout.depth - 8};
    const bool entered = gpu_device_enter_quietly(device);
    const bool answered = entered && decoder_library->cuvidGetDecoderCaps(&limits) == CUDA_SUCCESS;
    gpu_device_leave_quietly(entered);
    return answered && limits.bIsSupported && takes_size(&limits, width, height);
}

bool gpu_can_encode(const AVBufferRef *device)
{
    NvencFunctions *library = NULL;
    NV_ENCODE_API_FUNCTION_LIST calls = {.version = NV_ENCODE_API_FUNCTION_LIST_VER};
    NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS request = {.version = NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS_VER,
                                                    .deviceType = NV_ENC_DEVICE_TYPE_CUDA,
                                                    .device = gpu_device_context(device),
                                                    .apiVersion = NVENCAPI_VERSION};
    void *session = NULL;
    const bool entered = gpu_device_enter_quietly(device);
    const bool opened = entered && nvenc_load_functions(&library, NULL) >= 0 &&
                        library->NvEncodeAPICreateInstance(&calls) == NV_ENC_SUCCESS &&
                        calls.nvEncOpenEncodeSessionEx(&request, &session) == NV_ENC_SUCCESS;
    if (opened)
        calls.nvEncDestroyEncoder(session);
    nvenc_free_functions(&library);
    gpu_device_leave_quietly(entered);
    return opened;
}

int gpu_count(bool *all_alike)
{
    int count = 0;
    char names[2][128] = {""};
    *all_alike = true;
    if (driver_problem() || driver.cuDeviceGetCount(&count) != DRIVER_OK)
        return 0;
    for (int i = 0; i < count; i++) {
        CUdevice device = 0;
        driver.cuDeviceGet(&device, i);
        driver.cuDeviceGetName(names[i > 0], sizeof(names[0]), device);
        *all_alike &= !strcmp(names[0], names[i > 0]);
    }
    return count;
}
