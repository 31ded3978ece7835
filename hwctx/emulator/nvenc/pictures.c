/* Frames in and packets out. A real encoder may read a frame at any time from its place on the stream until its packet
 * is collected. This one reads at both ends of that time, and the two readings have to agree. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "encoder.h"

static Output *find(Session *session, const void *handle)
{
    for (Output *output = session->outputs; output; output = output->next) {
        if (output == handle)
            return output;
    }
    complain(session, NV_ENC_SUCCESS, "expected a bitstream buffer");
    return NULL;
}

static bool is_held(const Session *session, const Output *output)
{
    return output->state == OUTPUT_PENDING && output->index >= session->encoded;
}

NVENCSTATUS create_output(void *encoder, NV_ENC_CREATE_BITSTREAM_BUFFER *params)
{
    Session *session = encoder;
    CHECK_VERSION(session, params);
    Output *output = calloc(1, sizeof(*output));
    if (!output)
        return NV_ENC_ERR_OUT_OF_MEMORY;
    output->next = session->outputs;
    params->bitstreamBuffer = session->outputs = output;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS destroy_output(void *encoder, NV_ENC_OUTPUT_PTR handle)
{
    Session *session = encoder;
    Output *output = find(session, handle);
    if (!output)
        return NV_ENC_ERR_INVALID_PARAM;
    if (is_held(session, output))
        return complain(session, NV_ENC_ERR_INVALID_CALL, "the buffer of a frame that is held is destroyed");
    if (output->read && !cuda.cuCtxPushCurrent(session->context)) {
        cuda.cuEventSynchronize(output->read);
        cuda.cuEventDestroy(output->read);
        if (output->samples)
            cuda.cuMemFreeHost(output->samples);
        cuda.cuCtxPopCurrent(&(CUcontext){0});
    }
    Output **place = &session->outputs;
    while (*place != output)
        place = &(*place)->next;
    *place = output->next;
    free(output);
    return NV_ENC_SUCCESS;
}

NVENCSTATUS pictures_release(Session *session, const Input *input)
{
    NVENCSTATUS status = NV_ENC_SUCCESS;
    for (Output *output = session->outputs; output; output = output->next) {
        if (output->input != input)
            continue;
        if (is_held(session, output))
            status = complain(session, NV_ENC_ERR_INVALID_CALL, "frame %" PRIu64 " is taken back while it is held",
                              output->index);
        output->input = NULL;
    }
    return status;
}

static size_t packet_size(const Session *session, const Surface *surface)
{
    size_t size = 0;
    for (int i = 0; i < surface->format->planes; i++) {
        const Plane plane = surface_plane(surface, i, session->width, session->height);
        size += plane.row_bytes * plane.rows;
    }
    return size;
}

/* Packs the frame's samples at `to`. They are there once output->read has happened. */
static int start_reading(const Session *session, const Output *output, uint8_t *to)
{
    const Surface *surface = &output->input->surface;
    CUstream stream = session->stream ? *session->stream : NULL;
    int status = DRIVER_OK;
    for (int i = 0; i < surface->format->planes && !status; i++) {
        const Plane plane = surface_plane(surface, i, session->width, session->height);
        const uint8_t *from = surface->data + plane.offset;
        if (output->input->is_cuda) {
            const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                        .srcDevice = (CUdeviceptr)from,
                                        .srcPitch = plane.pitch,
                                        .dstMemoryType = CU_MEMORYTYPE_HOST,
                                        .dstHost = to,
                                        .dstPitch = plane.row_bytes,
                                        .WidthInBytes = plane.row_bytes,
                                        .Height = plane.rows};
            status = cuda.cuMemcpy2DAsync(&copy, stream);
        } else {
            for (size_t y = 0; y < plane.rows; y++)
                memcpy(to + y * plane.row_bytes, from + y * plane.pitch, plane.row_bytes);
        }
        to += plane.row_bytes * plane.rows;
    }
    return status || !output->input->is_cuda ? status : cuda.cuEventRecord(output->read, stream);
}

static int read_early(const Session *session, Output *output)
{
    const size_t size = packet_size(session, &output->input->surface);
    int status = cuda.cuCtxPushCurrent(session->context);
    if (status)
        return status;
    if (!output->read)
        status = cuda.cuEventCreate(&output->read, CU_EVENT_DISABLE_TIMING);
    if (output->samples && output->size != size) {
        cuda.cuMemFreeHost(output->samples);
        output->samples = NULL;
    }
    output->size = size;
    if (!status && !output->samples)
        status = cuda.cuMemHostAlloc((void **)&output->samples, 2 * size, 0);
    status = status ? status : start_reading(session, output, output->samples);
    cuda.cuCtxPopCurrent(&(CUcontext){0});
    return status;
}

static int read_late(const Session *session, const Output *output)
{
    int status = cuda.cuCtxPushCurrent(session->context);
    if (status)
        return status;
    /* The first reading is waited for alone, or the emulator would let later work overtake it. */
    status = cuda.cuEventSynchronize(output->read);
    status = status ? status : start_reading(session, output, output->samples + output->size);
    status = status ? status : cuda.cuEventSynchronize(output->read);
    cuda.cuCtxPopCurrent(&(CUcontext){0});
    return status;
}

static NVENCSTATUS check_picture(Session *session, const NV_ENC_PIC_PARAMS *params, const Input *input)
{
    const Format *format = input->surface.format;
    const Format *first = session->first_format ? session->first_format : format;
    if ((uint32_t)params->bufferFmt != format->code || params->inputPitch != input->surface.pitch)
        return complain(session, NV_ENC_ERR_INVALID_PARAM, "the picture's format or pitch is not that of its surface");
    if ((format->chroma && format->chroma != session->chroma) || format->deep != first->deep ||
        (format->deep && !session->is_hevc))
        return complain(session, NV_ENC_ERR_INVALID_PARAM, "%s does not have the session's chroma format and depth",
                        format->name);
    /* A registration can outlive its memory. */
    return input_check_memory(session, input);
}

NVENCSTATUS encode_picture(void *encoder, NV_ENC_PIC_PARAMS *params)
{
    Session *session = encoder;
    CHECK_VERSION(session, params);
    if (params->encodePicFlags & NV_ENC_PIC_FLAG_EOS) {
        session->encoded = session->sent;
        return NV_ENC_SUCCESS;
    }
    Input *input = input_to_encode(session, params->inputBuffer);
    Output *output = input ? find(session, params->outputBitstream) : NULL;
    if (!output)
        return NV_ENC_ERR_INVALID_PARAM;
    if (output->state != OUTPUT_FREE)
        return complain(session, NV_ENC_ERR_INVALID_PARAM, "the bitstream buffer is still in use");
    const NVENCSTATUS status = check_picture(session, params, input);
    if (status)
        return status;
    output->input = input;
    if (read_early(session, output)) {
        output->input = NULL;
        return NV_ENC_ERR_GENERIC;
    }
    session->first_format = session->first_format ? session->first_format : input->surface.format;
    output->state = OUTPUT_PENDING;
    output->index = session->sent++;
    output->timestamp = params->inputTimeStamp;
    output->duration = params->inputDuration;
    output->key = output->index % session->key_interval == 0 || params->encodePicFlags & NV_ENC_PIC_FLAG_FORCEIDR;

    /* B-frames wait for the frame that ends their group, and all frames for those that are looked ahead to. */
    const uint64_t group = session->encoded ? session->group : 1;
    if (session->sent - session->encoded < group + session->lookahead)
        return NV_ENC_ERR_NEED_MORE_INPUT;
    session->encoded += group;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS lock_output(void *encoder, NV_ENC_LOCK_BITSTREAM *params)
{
    Session *session = encoder;
    CHECK_VERSION(session, params);
    Output *output = find(session, params->outputBitstream);
    if (!output)
        return NV_ENC_ERR_INVALID_PARAM;
    if (is_held(session, output))
        return complain(session, NV_ENC_ERR_INVALID_CALL, "frame %" PRIu64 " is collected while it is held",
                        output->index);
    if (!output->input)
        return complain(session, NV_ENC_ERR_INVALID_CALL, "the buffer has no frame, or its input was taken back");
    const NVENCSTATUS status = input_check_memory(session, output->input);
    if (status || read_late(session, output))
        return status ? status : NV_ENC_ERR_GENERIC;
    uint8_t *packet = output->samples + output->size;
    if (memcmp(output->samples, packet, output->size) != 0)
        complain(session, NV_ENC_SUCCESS,
                 "frame %" PRIu64 " changed after it was sent: a fence is missing, or its memory was used again",
                 output->index);
    log_frame(session, output->input);
    output->input = NULL;
    output->state = OUTPUT_LOCKED;
    params->bitstreamBufferPtr = packet;
    params->bitstreamSizeInBytes = output->size;
    params->outputTimeStamp = output->timestamp;
    params->outputDuration = output->duration;
    params->pictureType = output->key ? NV_ENC_PIC_TYPE_IDR : NV_ENC_PIC_TYPE_P;
    params->frameAvgQP = 1;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS unlock_output(void *encoder, NV_ENC_OUTPUT_PTR handle)
{
    Output *output = find(encoder, handle);
    if (!output)
        return NV_ENC_ERR_INVALID_PARAM;
    if (output->state != OUTPUT_LOCKED)
        return complain(encoder, NV_ENC_ERR_INVALID_CALL, "the bitstream buffer is not locked");
    output->state = OUTPUT_FREE;
    return NV_ENC_SUCCESS;
}
