/* A libnvcuvid.so.1 that claims H.264 and HEVC in 4:2:0 up to 1024 pixels a side, and then makes no decoder. FFmpeg
 * falls back to software, and cuda_decoder.c, linked beside it, hands those frames on as NVDEC would. */
#include <ffnvcodec/dynlink_cuda.h>
#include <ffnvcodec/dynlink_nvcuvid.h>

#define LARGEST_SIDE 1024

tcuvidGetDecoderCaps cuvidGetDecoderCaps;

CUresult cuvidGetDecoderCaps(CUVIDDECODECAPS *pdc)
{
    pdc->bIsSupported = (pdc->eCodecType == cudaVideoCodec_H264 || pdc->eCodecType == cudaVideoCodec_HEVC) &&
                        pdc->eChromaFormat == cudaVideoChromaFormat_420;
    pdc->nMaxWidth = pdc->nMaxHeight = LARGEST_SIDE;
    pdc->nMaxMBCount = LARGEST_SIDE * LARGEST_SIDE / 256;
    return CUDA_SUCCESS;
}

#define REFUSES(name) \
    int name(void);   \
    int name(void)    \
    {                 \
        return 1;     \
    }
REFUSES(cuvidCreateDecoder)
REFUSES(cuvidCreateVideoParser)
REFUSES(cuvidCreateVideoSource)
REFUSES(cuvidCreateVideoSourceW)
REFUSES(cuvidCtxLock)
REFUSES(cuvidCtxLockCreate)
REFUSES(cuvidCtxLockDestroy)
REFUSES(cuvidCtxUnlock)
REFUSES(cuvidDecodePicture)
REFUSES(cuvidDestroyDecoder)
REFUSES(cuvidDestroyVideoParser)
REFUSES(cuvidDestroyVideoSource)
REFUSES(cuvidGetDecodeStatus)
REFUSES(cuvidGetSourceAudioFormat)
REFUSES(cuvidGetSourceVideoFormat)
REFUSES(cuvidGetVideoSourceState)
REFUSES(cuvidMapVideoFrame64)
REFUSES(cuvidParseVideoData)
REFUSES(cuvidReconfigureDecoder)
REFUSES(cuvidSetVideoSourceState)
REFUSES(cuvidUnmapVideoFrame64)
