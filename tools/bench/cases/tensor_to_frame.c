/* An NCHW tensor of the benchmark's size to nv12, with calls queued back to back. */
#include <math.h>

#include "cuvf.h"
#include "tensor_rig.h"

#define SLOTS 8

static int read_tensor(void *reader, AVFrame *frame, void *tensor, size_t bytes, CUstream stream)
{
    return cuvf_tensor_read(reader, &frame, 1, tensor, bytes, NULL, stream);
}

/* On the frames' own stream, as the Python package does it. */
static double time_reader(const Setup *setup, enum CuvfTensorType type)
{
    const CuvfTensorFormat format = {
        .struct_size = sizeof(format), .width = setup->width, .height = setup->height, .type = type};
    const size_t bytes = (size_t)3 * setup->width * setup->height * (type == CUVF_TENSOR_F16 ? 2 : 4);
    CuvfTensorReader *reader;
    if (cuvf_tensor_reader_create(&reader, &format) < 0)
        return NAN;
    const double time = time_tensor_calls(setup, &(TensorTiming){SLOTS, bytes, false, reader, read_tensor});
    cuvf_tensor_reader_free(&reader);
    return time;
}

static double time_floats(const Setup *setup)
{
    return time_reader(setup, CUVF_TENSOR_F32);
}

static double time_halves(const Setup *setup)
{
    return time_reader(setup, CUVF_TENSOR_F16);
}

/* A pixel takes 1.5 bytes as nv12, 12 as floats and 6 as halves. */
BENCH_CASES({"tensor-to-nv12", "nv12", .must_floor = 1.5, .time_ours = time_floats, .frames_read = 8,
             .frames_written = 1},
            {"tensor-f16-to-nv12", "nv12", .must_floor = 1.5, .time_ours = time_halves, .frames_read = 4,
             .frames_written = 1})
