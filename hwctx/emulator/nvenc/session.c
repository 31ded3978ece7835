/* Opening, configuring and closing an encoder. */
#include <stdlib.h>
#include <string.h>

#include "encoder.h"

#define UNKNOWN_MATRIX 2

bool is_hevc(GUID codec)
{
    return !memcmp(&codec, &NV_ENC_CODEC_HEVC_GUID, sizeof(codec));
}

uint32_t largest_side(GUID codec)
{
    return is_hevc(codec) ? 8192 : 4096;
}

/* CUVF_NVENC_ABSENT lists GPUs, joined by commas. */
static bool lacks_encoder(CUdevice device)
{
    char *end;
    for (const char *item = getenv("CUVF_NVENC_ABSENT"); item && *item; item = end + (*end == ',')) {
        const long listed = strtol(item, &end, 10);
        if (end == item) {
            complain(NULL, NV_ENC_SUCCESS, "ignoring '%s' in CUVF_NVENC_ABSENT", item);
            break;
        }
        if (listed == device)
            return true;
    }
    return false;
}

NVENCSTATUS open_session(NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS *params, void **encoder)
{
    Session opened = {.api = params->apiVersion, .context = params->device};
    *encoder = NULL;
    CHECK_VERSION(&opened, params);
    if (params->deviceType != NV_ENC_DEVICE_TYPE_CUDA || !opened.context || cuda.cuCtxPushCurrent(opened.context))
        return complain(NULL, NV_ENC_ERR_INVALID_DEVICE, "the device is not a CUDA context");
    const int status = cuda.cuCtxGetDevice(&opened.device);
    cuda.cuCtxPopCurrent(&(CUcontext){0});
    if (status)
        return NV_ENC_ERR_INVALID_DEVICE;
    if (lacks_encoder(opened.device))
        return NV_ENC_ERR_UNSUPPORTED_DEVICE;
    Session *session = malloc(sizeof(*session));
    if (!session)
        return NV_ENC_ERR_OUT_OF_MEMORY;
    *session = opened;
    *encoder = session;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS configure_colour(Session *session, const NV_ENC_CODEC_CONFIG *codec)
{
    const NV_ENC_CONFIG_H264_VUI_PARAMETERS *vui =
        session->is_hevc ? &codec->hevcConfig.hevcVUIParameters : &codec->h264Config.h264VUIParameters;
    const uint32_t chroma = session->is_hevc ? codec->hevcConfig.chromaFormatIDC : codec->h264Config.chromaFormatIDC;
    if (chroma < 1 || chroma > 3)
        return complain(session, NV_ENC_ERR_INVALID_PARAM, "a chroma format of %u", chroma);
    session->chroma = (int)chroma;
    session->full_range = vui->videoSignalTypePresentFlag && vui->videoFullRangeFlag;
    session->matrix =
        vui->videoSignalTypePresentFlag && vui->colourDescriptionPresentFlag ? (int)vui->colourMatrix : UNKNOWN_MATRIX;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS initialize(void *encoder, NV_ENC_INITIALIZE_PARAMS *params)
{
    Session *session = encoder;
    CHECK_VERSION(session, params);
    const NV_ENC_CONFIG *config = params->encodeConfig;
    CHECK_VERSION(session, config);
    const uint32_t width = params->encodeWidth, height = params->encodeHeight;
    if (session->width)
        return complain(session, NV_ENC_ERR_INVALID_CALL, "the session is initialised twice");
    session->is_hevc = is_hevc(params->encodeGUID);
    if (!session->is_hevc && memcmp(&params->encodeGUID, &NV_ENC_CODEC_H264_GUID, sizeof(GUID)) != 0)
        return complain(session, NV_ENC_ERR_UNSUPPORTED_PARAM, "the codec is neither H.264 nor HEVC");
    if (!width || !height || width > largest_side(params->encodeGUID) || height > largest_side(params->encodeGUID))
        return complain(session, NV_ENC_ERR_INVALID_PARAM, "a size of %ux%u", width, height);
    const NVENCSTATUS status = configure_colour(session, &config->encodeCodecConfig);
    if (status)
        return status;
    session->width = width;
    session->height = height;
    session->key_interval = config->gopLength ? config->gopLength : 1;
    session->group = config->frameIntervalP > 1 ? config->frameIntervalP : 1;
    session->lookahead = config->rcParams.enableLookahead ? config->rcParams.lookaheadDepth : 0;
    return NV_ENC_SUCCESS;
}

/* FFmpeg changes only the aspect ratio and the bit rate, which leave the samples as they are. */
NVENCSTATUS reconfigure(void *encoder, NV_ENC_RECONFIGURE_PARAMS *params)
{
    Session *session = encoder;
    CHECK_VERSION(session, params);
    const NV_ENC_INITIALIZE_PARAMS *wanted = &params->reInitEncodeParams;
    if (wanted->encodeWidth != session->width || wanted->encodeHeight != session->height)
        return complain(session, NV_ENC_ERR_UNSUPPORTED_PARAM, "a change of size is not emulated");
    return NV_ENC_SUCCESS;
}

/* Packets are in host memory, so no work waits for them on the output stream. */
NVENCSTATUS set_streams(void *encoder, NV_ENC_CUSTREAM_PTR input, NV_ENC_CUSTREAM_PTR output)
{
    (void)output;
    ((Session *)encoder)->stream = input;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS destroy_session(void *encoder)
{
    Session *session = encoder;
    if (session->encoded < session->sent)
        complain(session, NV_ENC_SUCCESS, "the session ends without being flushed");
    if (session->inputs || session->outputs)
        complain(session, NV_ENC_SUCCESS, "leak: a buffer or a registration outlived its session");
    session->encoded = session->sent;
    while (session->outputs)
        destroy_output(session, session->outputs);
    while (session->inputs)
        input_free(session, session->inputs);
    free(session);
    return NV_ENC_SUCCESS;
}
