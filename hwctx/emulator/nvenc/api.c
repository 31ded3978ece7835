/* The entry points of libnvidia-encode.so.1, and what the encoder says of itself. */
#include <string.h>

#include "encoder.h"

#define EXPORT __attribute__((visibility("default")))

/* Every field that is used here lies in the same place from API 11.1 to 13.0, so one build serves them all. */
#define KNOWN_API (13 << 4)
#define BUILT_API (NVENCAPI_MAJOR_VERSION << 4 | NVENCAPI_MINOR_VERSION)

static NVENCSTATUS count_codecs(void *encoder, uint32_t *count)
{
    (void)encoder;
    *count = 2;
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS list_codecs(void *encoder, GUID *codecs, uint32_t room, uint32_t *count)
{
    const GUID known[] = {NV_ENC_CODEC_H264_GUID, NV_ENC_CODEC_HEVC_GUID};
    count_codecs(encoder, count);
    *count = room < *count ? room : *count;
    memcpy(codecs, known, *count * sizeof(*known));
    return NV_ENC_SUCCESS;
}

static int capability(GUID codec, NV_ENC_CAPS which)
{
    switch (which) {
    case NV_ENC_CAPS_WIDTH_MAX:
    case NV_ENC_CAPS_HEIGHT_MAX:
        return (int)largest_side(codec);
    case NV_ENC_CAPS_NUM_MAX_BFRAMES:
        return 4;
    case NV_ENC_CAPS_SUPPORT_BFRAME_REF_MODE:
        return NV_ENC_BFRAME_REF_MODE_EACH | NV_ENC_BFRAME_REF_MODE_MIDDLE;
    case NV_ENC_CAPS_SUPPORT_10BIT_ENCODE:
        return is_hevc(codec);
#if NVENCAPI_MAJOR_VERSION >= 13
    case NV_ENC_CAPS_SUPPORT_YUV422_ENCODE:
#endif
    case NV_ENC_CAPS_SUPPORT_YUV444_ENCODE:
    case NV_ENC_CAPS_SUPPORT_LOSSLESS_ENCODE:
    case NV_ENC_CAPS_SUPPORT_LOOKAHEAD:
    case NV_ENC_CAPS_SUPPORT_TEMPORAL_AQ:
    case NV_ENC_CAPS_SUPPORT_CABAC:
    case NV_ENC_CAPS_SUPPORT_MULTIPLE_REF_FRAMES:
        return 1;
    default:
        return 0;
    }
}

static NVENCSTATUS get_capability(void *encoder, GUID codec, NV_ENC_CAPS_PARAM *params, int *value)
{
    CHECK_VERSION(encoder, params);
    *value = capability(codec, params->capsToQuery);
    return NV_ENC_SUCCESS;
}

/* All presets are alike: no B-frames and no lookahead, unless the caller asks. */
static NVENCSTATUS get_preset(void *encoder, GUID codec, GUID preset, NV_ENC_TUNING_INFO tuning,
                              NV_ENC_PRESET_CONFIG *params)
{
    (void)preset;
    (void)tuning;
    CHECK_VERSION(encoder, params);
    NV_ENC_CONFIG *config = &params->presetCfg;
    *config = (NV_ENC_CONFIG){.version = config->version, .gopLength = 250, .frameIntervalP = 1};
    if (is_hevc(codec))
        config->encodeCodecConfig.hevcConfig.chromaFormatIDC = 1;
    else
        config->encodeCodecConfig.h264Config.chromaFormatIDC = 1;
    return NV_ENC_SUCCESS;
}

/* Packets are bare samples, which have no parameter sets. */
static NVENCSTATUS get_headers(void *encoder, NV_ENC_SEQUENCE_PARAM_PAYLOAD *params)
{
    CHECK_VERSION(encoder, params);
    *params->outSPSPPSPayloadSize = 0;
    return NV_ENC_SUCCESS;
}

static const char *last_error(void *encoder)
{
    return encoder ? ((Session *)encoder)->error : "";
}

EXPORT NVENCSTATUS NvEncodeAPIGetMaxSupportedVersion(uint32_t *version)
{
    *version = KNOWN_API;
    if (BUILT_API > *version)
        *version = BUILT_API;
    return NV_ENC_SUCCESS;
}

/* It fills in the calls that FFmpeg makes. */
EXPORT NVENCSTATUS NvEncodeAPICreateInstance(NV_ENCODE_API_FUNCTION_LIST *list)
{
    if (!cuda_load())
        return complain(NULL, NV_ENC_ERR_NO_ENCODE_DEVICE, "libcuda.so.1 is missing, or lacks a call");
    *list = (NV_ENCODE_API_FUNCTION_LIST){
        .version = list->version,
        .nvEncGetEncodeGUIDCount = count_codecs,
        .nvEncGetEncodeGUIDs = list_codecs,
        .nvEncGetEncodeCaps = get_capability,
        .nvEncGetEncodePresetConfigEx = get_preset,
        .nvEncGetSequenceParams = get_headers,
        .nvEncGetLastErrorString = last_error,
        .nvEncOpenEncodeSessionEx = open_session,
        .nvEncInitializeEncoder = initialize,
        .nvEncReconfigureEncoder = reconfigure,
        .nvEncSetIOCudaStreams = set_streams,
        .nvEncDestroyEncoder = destroy_session,
        .nvEncRegisterResource = register_resource,
        .nvEncUnregisterResource = unregister_resource,
        .nvEncMapInputResource = map_resource,
        .nvEncUnmapInputResource = unmap_resource,
        .nvEncCreateInputBuffer = create_input,
        .nvEncDestroyInputBuffer = destroy_input,
        .nvEncLockInputBuffer = lock_input,
        .nvEncUnlockInputBuffer = unlock_input,
        .nvEncCreateBitstreamBuffer = create_output,
        .nvEncDestroyBitstreamBuffer = destroy_output,
        .nvEncEncodePicture = encode_picture,
        .nvEncLockBitstream = lock_output,
        .nvEncUnlockBitstream = unlock_output,
    };
    return NV_ENC_SUCCESS;
}
