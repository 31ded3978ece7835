/* 1080p nv12 to a letterboxed, normalised 640x640 NCHW tensor of halves. Both sides queue calls back to back. */
#include <math.h>

#include "cuvf.h"
#include "tensor_rig.h"
#include "tools/bench/npp.h"

#define SIDE 640
#define ELEMENTS ((size_t)3 * SIDE * SIDE)
#define PICTURE_ROWS 360
#define SLOTS 32

static struct {
    int (*set)(const uint8_t *, DeviceAddress, int, NppSize, NppContext);
    int (*resize)(DeviceAddress, int, NppSize, NppRect, DeviceAddress, int, NppSize, NppRect, int, NppContext);
    int (*split)(DeviceAddress, int, const DeviceAddress *, int, NppSize, NppContext);
    int (*to_float)(DeviceAddress, int, DeviceAddress, int, NppSize, NppContext);
    int (*twist)(const DeviceAddress *, int, NppSize, const float (*)[4], NppContext);
    int (*to_half)(DeviceAddress, int, DeviceAddress, int, NppSize, int, NppContext);
} npp;

static int npp_steps(const NppJob *job)
{
    static const uint8_t grey[] = {114, 114, 114};
    static const float levels[3][4] = {{0.0171F, 0, 0, -2.118F}, {0, 0.0175F, 0, -2.036F}, {0, 0, 0.0174F, -1.804F}};
    int (*to_rgb)(const DeviceAddress *, int, DeviceAddress, int, NppSize, NppContext) = job->function;
    const NppSize size = job->size;
    const NppSize square = {SIDE, SIDE};
    const NppSize stacked = {SIDE, 3 * SIDE};
    const NppRect placed = {0, (SIDE - PICTURE_ROWS) / 2, SIDE, PICTURE_ROWS};
    const DeviceAddress nv12[] = {job->inputs[0], job->inputs[0] + (size_t)job->pitch * size.height};
    const DeviceAddress rgb = job->workspace;
    const DeviceAddress boxed = rgb + (size_t)3 * job->pitch * size.height;
    const DeviceAddress planes[] = {boxed + ELEMENTS, boxed + ELEMENTS * 4 / 3, boxed + ELEMENTS * 5 / 3};
    const DeviceAddress floats[] = {boxed + 2 * ELEMENTS, boxed + ELEMENTS * 10 / 3, boxed + ELEMENTS * 14 / 3};

    int status = to_rgb(nv12, job->pitch, rgb, 3 * job->pitch, size, job->context);
    if (status < 0 || (status = npp.set(grey, boxed, 3 * SIDE, square, job->context)) < 0 ||
        (status = npp.resize(rgb, 3 * job->pitch, size, (NppRect){0, 0, size.width, size.height}, boxed, 3 * SIDE,
                             square, placed, NPP_LINEAR, job->context)) < 0 ||
        (status = npp.split(boxed, 3 * SIDE, planes, SIDE, square, job->context)) < 0 ||
        (status = npp.to_float(planes[0], SIDE, floats[0], 4 * SIDE, stacked, job->context)) < 0 ||
        (status = npp.twist(floats, 4 * SIDE, square, levels, job->context)) < 0)
        return status;
    return npp.to_half(floats[0], 4 * SIDE, job->output, 2 * SIDE, stacked, 0, job->context);
}

static double time_peer(const Setup *setup)
{
    npp.set = npp_function("nppidei", "nppiSet_8u_C3R_Ctx");
    npp.resize = npp_function("nppig", "nppiResize_8u_C3R_Ctx");
    npp.split = npp_function("nppidei", "nppiCopy_8u_C3P3R_Ctx");
    npp.to_float = npp_function("nppidei", "nppiConvert_8u32f_C1R_Ctx");
    npp.twist = npp_function("nppicc", "nppiColorTwist_32f_IP3R_Ctx");
    npp.to_half = npp_function("nppidei", "nppiConvert_32f16f_C1R_Ctx");
    if (npp.set && npp.resize && npp.split && npp.to_float && npp.twist && npp.to_half)
        return time_npp(setup, "nppicc", "nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx", npp_steps);
    fprintf(stderr, "No NPP with the tensor's steps was found, so that peer is left out.\n");
    return NAN;
}

static int write_tensor(void *writer, AVFrame *frame, void *tensor, size_t bytes, CUstream stream)
{
    return cuvf_tensor_write(writer, &(CuvfTensorItem){frame}, 1, tensor, bytes, stream);
}

static double time_tensor(const Setup *setup, enum CuvfTensorResize resize, bool has_own_stream)
{
    const CuvfTensorFormat format = {.struct_size = sizeof(format),
                                     .width = SIDE,
                                     .height = SIDE,
                                     .type = CUVF_TENSOR_F16,
                                     .fit = CUVF_TENSOR_LETTERBOX,
                                     .resize = resize,
                                     .mean = {0.485F, 0.456F, 0.406F},
                                     .deviation = {0.229F, 0.224F, 0.225F}};
    CuvfTensorWriter *writer;
    if (cuvf_tensor_writer_create(&writer, &format) < 0)
        return NAN;
    const double time =
        time_tensor_calls(setup, &(TensorTiming){SLOTS, 2 * ELEMENTS, has_own_stream, writer, write_tensor});
    cuvf_tensor_writer_free(&writer);
    return time;
}

/* A stream of the caller's own costs two fences with the frames' stream. */
static double time_antialiased(const Setup *setup)
{
    return time_tensor(setup, CUVF_TENSOR_ANTIALIASED, true);
}

/* The resize that NPP does. */
static double time_bilinear(const Setup *setup)
{
    return time_tensor(setup, CUVF_TENSOR_BILINEAR, true);
}

static double time_on_one_stream(const Setup *setup)
{
    return time_tensor(setup, CUVF_TENSOR_ANTIALIASED, false);
}

#define TENSOR_CASE(name, timing)                                                                                   \
    {                                                                                                               \
        name, "nv12", .must_peer = 3, .time_ours = (timing), .time_peer = time_peer, .width = 1920, .height = 1080, \
                      .frames_read = 1, .frames_written = 2.0 * ELEMENTS / (1920 * 1080 * 1.5)                      \
    }

BENCH_CASES(TENSOR_CASE("tensor", time_antialiased), TENSOR_CASE("tensor-bilinear", time_bilinear),
            TENSOR_CASE("tensor-one-stream", time_on_one_stream))
