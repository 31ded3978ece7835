/* What the files of the stand-in for NVENC share. As with the real one, a session serves one thread at a time. */
#pragma once

#include <ffnvcodec/nvEncodeAPI.h>

#include "cuda.h"

typedef struct Format {
    uint32_t code;
    const char *name; /* FFmpeg's, for the layout of the packets */
    int sample_bytes;
    int planes;
    int chroma; /* as chromaFormatIDC; 0 for RGB, which the encoder converts */
    bool deep;
} Format;

typedef struct Surface {
    const Format *format;
    uint8_t *data;
    size_t width, height, pitch;
} Surface;

/* Registered CUDA memory, or an input buffer. */
typedef struct Input {
    struct Input *next;
    Surface surface;
    bool is_cuda;
    bool open; /* mapped, or locked for writing. Its address is the handle of a mapping. */
} Input;

/* A bitstream buffer, and the frame that was last sent with it. */
typedef struct Output {
    struct Output *next;
    enum { OUTPUT_FREE, OUTPUT_PENDING, OUTPUT_LOCKED } state;
    Input *input; /* while it is pending, unless the input was taken away */
    uint64_t index, timestamp, duration;
    bool key;
    uint8_t *samples; /* pinned: `size` bytes as they were when sent, then as many as they were when collected */
    size_t size;
    CUevent read;
} Output;

typedef struct Session {
    uint32_t api;
    CUcontext context;
    CUdevice device;
    const CUstream *stream; /* the caller's variable, or NULL for the default stream */
    bool is_hevc;
    size_t width, height; /* 0 until it is initialised */
    uint32_t key_interval, group, lookahead;
    int chroma, matrix;
    bool full_range;
    const Format *first_format;
    uint64_t sent, encoded; /* frames; those in between are held */
    Input *inputs;
    Output *outputs;
    char error[256];
} Session;

/* complain.c. Reports a misuse on stderr and returns `status`. The session may be NULL. */
__attribute__((format(printf, 3, 4))) NVENCSTATUS complain(Session *session, NVENCSTATUS status, const char *format,
                                                           ...);
NVENCSTATUS check_version(Session *session, const uint32_t *version, const char *call);

/* Returns from a call whose structure is missing or is of another API than the session's. */
#define CHECK_VERSION(session, params)                                          \
    if (check_version(session, (params) ? &(params)->version : NULL, __func__)) \
    return NV_ENC_ERR_INVALID_VERSION

/* formats.c */
typedef struct Plane {
    size_t offset, pitch, row_bytes, rows;
} Plane;
const Format *format_find(uint32_t code);
/* Where the top left `width` by `height` of a plane is. Planes are numbered Y, U, V. */
Plane surface_plane(const Surface *surface, int index, size_t width, size_t height);
size_t surface_bytes(const Surface *surface);

/* session.c */
NVENCSTATUS open_session(NV_ENC_OPEN_ENCODE_SESSION_EX_PARAMS *params, void **encoder);
NVENCSTATUS initialize(void *encoder, NV_ENC_INITIALIZE_PARAMS *params);
NVENCSTATUS reconfigure(void *encoder, NV_ENC_RECONFIGURE_PARAMS *params);
NVENCSTATUS set_streams(void *encoder, NV_ENC_CUSTREAM_PTR input, NV_ENC_CUSTREAM_PTR output);
NVENCSTATUS destroy_session(void *encoder);
bool is_hevc(GUID codec);
uint32_t largest_side(GUID codec);

/* inputs.c */
NVENCSTATUS register_resource(void *encoder, NV_ENC_REGISTER_RESOURCE *params);
NVENCSTATUS unregister_resource(void *encoder, NV_ENC_REGISTERED_PTR handle);
NVENCSTATUS map_resource(void *encoder, NV_ENC_MAP_INPUT_RESOURCE *params);
NVENCSTATUS unmap_resource(void *encoder, NV_ENC_INPUT_PTR handle);
NVENCSTATUS create_input(void *encoder, NV_ENC_CREATE_INPUT_BUFFER *params);
NVENCSTATUS destroy_input(void *encoder, NV_ENC_INPUT_PTR handle);
NVENCSTATUS lock_input(void *encoder, NV_ENC_LOCK_INPUT_BUFFER *params);
NVENCSTATUS unlock_input(void *encoder, NV_ENC_INPUT_PTR handle);
/* A mapped resource or an unlocked input buffer. Otherwise it complains, and returns NULL. */
Input *input_to_encode(Session *session, NV_ENC_INPUT_PTR handle);
NVENCSTATUS input_check_memory(Session *session, const Input *input);
void input_free(Session *session, Input *input);

/* pictures.c */
NVENCSTATUS create_output(void *encoder, NV_ENC_CREATE_BITSTREAM_BUFFER *params);
NVENCSTATUS destroy_output(void *encoder, NV_ENC_OUTPUT_PTR handle);
NVENCSTATUS encode_picture(void *encoder, NV_ENC_PIC_PARAMS *params);
NVENCSTATUS lock_output(void *encoder, NV_ENC_LOCK_BITSTREAM *params);
NVENCSTATUS unlock_output(void *encoder, NV_ENC_OUTPUT_PTR handle);
/* The caller takes an input back, which it may not do while a frame of it is held. */
NVENCSTATUS pictures_release(Session *session, const Input *input);

/* log.c */
void log_frame(Session *session, const Input *input);
