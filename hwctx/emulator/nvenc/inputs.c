/* Where frames come from: registered CUDA memory, and input buffers on the host. */
#include <stdlib.h>
#include <string.h>

#include "encoder.h"

#define BUFFER_ALIGNMENT 256
#define POISON 0xA5

static NVENCSTATUS check_layout(Session *session, const Surface *surface)
{
    if (!session->width)
        return complain(session, NV_ENC_ERR_ENCODER_NOT_INITIALIZED, "an input for a session that is not initialised");
    if (!surface->format)
        return complain(session, NV_ENC_ERR_INVALID_PARAM, "an unknown buffer format");
    if (surface->width < session->width || surface->height < session->height)
        return complain(session, NV_ENC_ERR_INVALID_PARAM, "a surface of %zux%zu for pictures of %zux%zu",
                        surface->width, surface->height, session->width, session->height);
    if (surface->pitch % 4 || surface->pitch < surface->width * surface->format->sample_bytes)
        return complain(session, NV_ENC_ERR_INVALID_PARAM, "a pitch of %zu for %zu pixels of %s", surface->pitch,
                        surface->width, surface->format->name);
    return NV_ENC_SUCCESS;
}

NVENCSTATUS input_check_memory(Session *session, const Input *input)
{
    const Surface *surface = &input->surface;
    const CUdeviceptr address = (CUdeviceptr)surface->data;
    const NVENCSTATUS failed = NV_ENC_ERR_RESOURCE_REGISTER_FAILED;
    CUcontext owner = NULL;
    unsigned type = 0;
    CUdeviceptr base = 0;
    size_t size = 0;
    if (!input->is_cuda)
        return NV_ENC_SUCCESS;
    if (cuda.cuCtxPushCurrent(session->context))
        return NV_ENC_ERR_INVALID_DEVICE;
    int status = cuda.cuPointerGetAttribute(&type, POINTER_MEMORY_TYPE, address);
    status = status ? status : cuda.cuPointerGetAttribute(&owner, POINTER_CONTEXT, address);
    if (!status && owner == session->context)
        status = cuda.cuMemGetAddressRange(&base, &size, address);
    cuda.cuCtxPopCurrent(&(CUcontext){0});

    if (status == DRIVER_INVALID_VALUE || (!status && type != CU_MEMORYTYPE_DEVICE))
        return complain(session, failed, "the surface is not in live device memory");
    if (status)
        return NV_ENC_ERR_GENERIC;
    if (owner != session->context)
        return complain(session, failed, "the surface belongs to another context than the session on GPU %d",
                        session->device);
    if (surface_bytes(surface) > base + size - address)
        return complain(session, failed, "%zu rows of %s with a pitch of %zu run past the end of their allocation",
                        surface->height, surface->format->name, surface->pitch);
    return NV_ENC_SUCCESS;
}

static NVENCSTATUS add(Session *session, Input model, void **handle)
{
    Input *input = malloc(sizeof(*input));
    if (!input)
        return NV_ENC_ERR_OUT_OF_MEMORY;
    *input = model;
    input->next = session->inputs;
    *handle = session->inputs = input;
    return NV_ENC_SUCCESS;
}

void input_free(Session *session, Input *input)
{
    Input **place = &session->inputs;
    while (*place != input)
        place = &(*place)->next;
    *place = input->next;
    if (!input->is_cuda)
        free(input->surface.data);
    free(input);
}

typedef enum State { REGISTERED, MAPPED, UNLOCKED, LOCKED } State;

static Input *look_up(const Session *session, const void *handle, State state)
{
    const bool is_cuda = state == REGISTERED || state == MAPPED, open = state == MAPPED || state == LOCKED;
    for (Input *input = session->inputs; input; input = input->next) {
        if (handle == (state == MAPPED ? (void *)&input->open : input) && input->is_cuda == is_cuda &&
            input->open == open)
            return input;
    }
    return NULL;
}

static Input *find(Session *session, const void *handle, State state)
{
    static const char *const names[] = {"a registered resource that is not mapped", "a mapped resource",
                                        "an unlocked input buffer", "a locked input buffer"};
    Input *input = look_up(session, handle, state);
    if (!input)
        complain(session, NV_ENC_SUCCESS, "expected %s", names[state]);
    return input;
}

Input *input_to_encode(Session *session, NV_ENC_INPUT_PTR handle)
{
    Input *input = look_up(session, handle, MAPPED);
    if (!input && !(input = look_up(session, handle, UNLOCKED)))
        complain(session, NV_ENC_SUCCESS, "expected a mapped resource or an unlocked input buffer");
    return input;
}

NVENCSTATUS register_resource(void *encoder, NV_ENC_REGISTER_RESOURCE *params)
{
    CHECK_VERSION(encoder, params);
    if (params->resourceType != NV_ENC_INPUT_RESOURCE_TYPE_CUDADEVICEPTR)
        return complain(encoder, NV_ENC_ERR_UNIMPLEMENTED, "only device pointers can be registered");
    const Input input = {.surface = {format_find(params->bufferFormat), params->resourceToRegister, params->width,
                                     params->height, params->pitch},
                         .is_cuda = true};
    NVENCSTATUS status = check_layout(encoder, &input.surface);
    status = status ? status : input_check_memory(encoder, &input);
    return status ? status : add(encoder, input, &params->registeredResource);
}

NVENCSTATUS unregister_resource(void *encoder, NV_ENC_REGISTERED_PTR handle)
{
    Input *input = find(encoder, handle, REGISTERED);
    if (!input)
        return NV_ENC_ERR_RESOURCE_NOT_REGISTERED;
    input_free(encoder, input);
    return NV_ENC_SUCCESS;
}

NVENCSTATUS map_resource(void *encoder, NV_ENC_MAP_INPUT_RESOURCE *params)
{
    CHECK_VERSION(encoder, params);
    Input *input = find(encoder, params->registeredResource, REGISTERED);
    if (!input)
        return NV_ENC_ERR_RESOURCE_NOT_REGISTERED;
    input->open = true;
    params->mappedResource = &input->open;
    params->mappedBufferFmt = (NV_ENC_BUFFER_FORMAT)input->surface.format->code;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS unmap_resource(void *encoder, NV_ENC_INPUT_PTR handle)
{
    Input *input = find(encoder, handle, MAPPED);
    if (!input)
        return NV_ENC_ERR_RESOURCE_NOT_MAPPED;
    input->open = false;
    return pictures_release(encoder, input);
}

NVENCSTATUS create_input(void *encoder, NV_ENC_CREATE_INPUT_BUFFER *params)
{
    CHECK_VERSION(encoder, params);
    Surface surface = {.format = format_find(params->bufferFmt), .width = params->width, .height = params->height};
    /* Always wider than a row, so that code which takes the width for the pitch goes wrong. */
    if (surface.format)
        surface.pitch = (surface.width * surface.format->sample_bytes / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
    NVENCSTATUS status = check_layout(encoder, &surface);
    if (status)
        return status;
    const size_t size = surface_bytes(&surface);
    if (!(surface.data = malloc(size)))
        return NV_ENC_ERR_OUT_OF_MEMORY;
    memset(surface.data, POISON, size);
    if ((status = add(encoder, (Input){.surface = surface}, &params->inputBuffer)))
        free(surface.data);
    return status;
}

NVENCSTATUS destroy_input(void *encoder, NV_ENC_INPUT_PTR handle)
{
    Input *input = find(encoder, handle, UNLOCKED);
    if (!input)
        return NV_ENC_ERR_INVALID_PARAM;
    const NVENCSTATUS status = pictures_release(encoder, input);
    input_free(encoder, input);
    return status;
}

NVENCSTATUS lock_input(void *encoder, NV_ENC_LOCK_INPUT_BUFFER *params)
{
    CHECK_VERSION(encoder, params);
    Input *input = find(encoder, params->inputBuffer, UNLOCKED);
    const NVENCSTATUS status = input ? pictures_release(encoder, input) : NV_ENC_ERR_INVALID_PARAM;
    if (status)
        return status;
    input->open = true;
    params->bufferDataPtr = input->surface.data;
    params->pitch = input->surface.pitch;
    return NV_ENC_SUCCESS;
}

NVENCSTATUS unlock_input(void *encoder, NV_ENC_INPUT_PTR handle)
{
    Input *input = find(encoder, handle, LOCKED);
    if (!input)
        return NV_ENC_ERR_INVALID_PARAM;
    input->open = false;
    return NV_ENC_SUCCESS;
}
