/* Encodes one frame with libnvidia-encode, making the mistake that it is told to, and writes the packet.
 * usage: nvenc_client MISTAKE */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include <ffnvcodec/dynlink_loader.h>

enum { WIDTH = 64, HEIGHT = 48, PITCH = 512, BYTES = PITCH * HEIGHT * 3 / 2 };

static const char *mistake;
static CudaFunctions *cuda;
static NV_ENCODE_API_FUNCTION_LIST api = {.version = NV_ENCODE_API_FUNCTION_LIST_VER};
static void *encoder;

/* Leaves at once, since the emulator would report what is still allocated. */
static void must(int status, const char *call)
{
    if (status) {
        fprintf(stderr, "%s gave %d\n", call, status);
        _Exit(1);
    }
}
#define MUST(call) must((int)(call), #call)

static bool making(const char *name)
{
    return !strcmp(mistake, name);
}

static void open_encoder(CUcontext context, CUstream *stream)
{
    NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS open = {.version = NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS_VER,
                                                 .apiVersion = NVENCAPI_VERSION,
                                                 .deviceType = NV_ENC_DEVICE_TYPE_CUDA,
                                                 .device = context};
    MUST(api.nvEncOpenEncodeSessionEx(&open, &encoder));
    NV_ENC_CONFIG config = {.version = NV_ENC_CONFIG_VER, .gopLength = 10, .frameIntervalP = 1};
    config.encodeCodecConfig.h264Config.chromaFormatIDC = making("chroma") ? 3 : 1;
    config.rcParams.enableLookahead = 1;
    config.rcParams.lookaheadDepth = 1;
    NV_ENC_INITIALIZE_PARAMS init = {.version = making("version") ? 0 : NV_ENC_INITIALIZE_PARAMS_VER,
                                     .encodeGUID = NV_ENC_CODEC_H264_GUID,
                                     .encodeWidth = WIDTH,
                                     .encodeHeight = HEIGHT,
                                     .encodeConfig = &config};
    MUST(api.nvEncInitializeEncoder(encoder, &init));
    MUST(api.nvEncSetIOCudaStreams(encoder, stream, stream));
}

static CUdeviceptr allocate(CUdevice device)
{
    CUcontext other;
    CUdeviceptr memory;
    if (making("context"))
        MUST(cuda->cuCtxCreate(&other, 0, device));
    MUST(cuda->cuMemAlloc(&memory, BYTES));
    if (making("context"))
        MUST(cuda->cuCtxPopCurrent(&other));
    return memory;
}

static void *register_surface(CUdeviceptr memory)
{
    static char host[BYTES];
    NV_ENC_REGISTER_RESOURCE resource = {.version = NV_ENC_REGISTER_RESOURCE_VER,
                                         .resourceType = NV_ENC_INPUT_RESOURCE_TYPE_CUDADEVICEPTR,
                                         .resourceToRegister = making("host") ? host : (void *)memory,
                                         .width = making("small") ? WIDTH - 2 : WIDTH,
                                         .height = making("tall") ? HEIGHT + 2 : HEIGHT,
                                         .pitch = making("pitch") ? PITCH - 2 : PITCH,
                                         .bufferFormat = NV_ENC_BUFFER_FORMAT_NV12};
    if (making("format"))
        resource.bufferFormat = NV_ENC_BUFFER_FORMAT_UNDEFINED;
    MUST(api.nvEncRegisterResource(encoder, &resource));
    return resource.registeredResource;
}

static void encode(void *resource, CUdeviceptr memory, CUstream stream)
{
    NV_ENC_CREATE_BITSTREAM_BUFFER output = {.version = NV_ENC_CREATE_BITSTREAM_BUFFER_VER};
    NV_ENC_MAP_INPUT_RESOURCE map = {.version = NV_ENC_MAP_INPUT_RESOURCE_VER, .registeredResource = resource};
    MUST(api.nvEncCreateBitstreamBuffer(encoder, &output));
    MUST(api.nvEncMapInputResource(encoder, &map));
    NV_ENC_PIC_PARAMS picture = {.version = NV_ENC_PIC_PARAMS_VER,
                                 .inputBuffer = making("unmapped") ? resource : map.mappedResource,
                                 .bufferFmt = map.mappedBufferFmt,
                                 .inputPitch = making("other-pitch") ? WIDTH : PITCH,
                                 .outputBitstream = output.bitstreamBuffer};
    if (making("freed"))
        MUST(cuda->cuMemFree(memory));
    MUST(api.nvEncEncodePicture(encoder, &picture) != NV_ENC_ERR_NEED_MORE_INPUT);

    if (making("recycled"))
        MUST(cuda->cuMemsetD8Async(memory, 'b', BYTES, stream));
    if (making("taken-back"))
        MUST(api.nvEncUnmapInputResource(encoder, map.mappedResource));
    picture.encodePicFlags = NV_ENC_PIC_FLAG_EOS;
    if (!making("impatient"))
        MUST(api.nvEncEncodePicture(encoder, &picture));

    NV_ENC_LOCK_BITSTREAM packet = {.version = NV_ENC_LOCK_BITSTREAM_VER, .outputBitstream = output.bitstreamBuffer};
    MUST(api.nvEncLockBitstream(encoder, &packet));
    MUST(fwrite(packet.bitstreamBufferPtr, packet.bitstreamSizeInBytes, 1, stdout) != 1);
    MUST(api.nvEncUnlockBitstream(encoder, output.bitstreamBuffer));
    MUST(api.nvEncUnmapInputResource(encoder, map.mappedResource));
    MUST(api.nvEncDestroyBitstreamBuffer(encoder, output.bitstreamBuffer));
}

int main(int argc, char **argv)
{
    NvencFunctions *nvenc = NULL;
    CUdevice device;
    CUcontext context;
    CUstream stream, unfenced;
    mistake = argc > 1 ? argv[1] : "none";
    MUST(cuda_load_functions(&cuda, NULL));
    MUST(nvenc_load_functions(&nvenc, NULL));
    MUST(nvenc->NvEncodeAPICreateInstance(&api));
    MUST(cuda->cuInit(0));
    MUST(cuda->cuDeviceGet(&device, 0));
    MUST(cuda->cuCtxCreate(&context, 0, device));
    MUST(cuda->cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    MUST(cuda->cuStreamCreate(&unfenced, CU_STREAM_NON_BLOCKING));
    open_encoder(context, &stream);

    const CUdeviceptr memory = allocate(device);
    void *resource = register_surface(memory);
    MUST(cuda->cuMemsetD8Async(memory, 'a', BYTES, making("no-fence") ? unfenced : stream));
    encode(resource, memory, stream);

    if (!making("leak"))
        MUST(api.nvEncUnregisterResource(encoder, resource));
    MUST(api.nvEncDestroyEncoder(encoder));
    MUST(cuda->cuMemFree(memory));
    MUST(cuda->cuStreamDestroy(unfenced));
    MUST(cuda->cuStreamDestroy(stream));
    MUST(cuda->cuCtxDestroy(context));
    nvenc_free_functions(&nvenc);
    cuda_free_functions(&cuda);
    return 0;
}
