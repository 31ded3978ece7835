/* Tensors to frames, against the standards' arithmetic in double precision. */
#include "cuvf.h"
#include "hwctx/memory.h"
#include "tests/support/graph.h"

#define FORMAT(w, h, ...) ((CuvfTensorFormat){.struct_size = sizeof(CuvfTensorFormat), w, h, __VA_ARGS__})
#define IMAGENET .mean = {0.485F, 0.456F, 0.406F}, .deviation = {0.229F, 0.224F, 0.225F}

typedef struct Caller {
    CuvfTensorFormat format;
    CuvfTensorReader *reader;
    CuvfTensorWriter *writer;
    GpuStream stream;
    GpuBuffer buffer;
    size_t size;
    double *values; /* of the elements, in their order */
} Caller;

static void free_caller(void *resource)
{
    Caller *caller = resource;
    cuvf_tensor_reader_free(&caller->reader);
    cuvf_tensor_writer_free(&caller->writer);
    gpu_buffer_free(&caller->stream, &caller->buffer);
    gpu_stream_close(&caller->stream);
}

/* Floats run from -2 to 2, so that some colours have to be clamped. */
static double store_at_random(enum CuvfTensorType type, void *elements, size_t index, uint32_t bits)
{
    if (type == CUVF_TENSOR_U8)
        return ((uint8_t *)elements)[index] = bits & 0xFF;
    const int exponent = 11 + (int)(bits >> 11) % 5;
    const double value = (bits & 1024 ? -1 : 1) * ldexp(1024 + (bits & 1023), exponent - 25);
    if (type == CUVF_TENSOR_F16)
        ((uint16_t *)elements)[index] = (bits & 1024) << 5 | exponent << 10 | (bits & 1023);
    else
        ((float *)elements)[index] = (float)value;
    return value;
}

/* The tensor is only queued on the caller's stream, as a model's output would be. */
static Caller *new_caller(AVBufferRef *device, CuvfTensorFormat format, int count)
{
    Caller *caller = scratch(sizeof(*caller));
    at_test_end(free_caller, caller);
    const size_t elements = (size_t)count * 3 * format.width * format.height;
    caller->format = format;
    caller->size = elements * (format.type == CUVF_TENSOR_U8 ? 1 : format.type == CUVF_TENSOR_F16 ? 2 : 4);
    caller->values = scratch(elements * sizeof(double));
    void *bytes = scratch(caller->size);
    uint32_t state = 1;
    for (size_t i = 0; i < elements; i++) {
        state = state * 1664525 + 1013904223;
        caller->values[i] = store_at_random(format.type, bytes, i, state >> 12);
    }
    CHECK_OK(cuvf_tensor_reader_create(&caller->reader, &format));
    CHECK_OK(cuvf_tensor_writer_create(&caller->writer, &format));
    CHECK_OK(gpu_stream_open(&caller->stream, device, 0, NULL));
    CHECK_OK(gpu_device_enter(device, NULL));
    CHECK_OK(gpu_device_leave(gpu_buffer_write(&caller->stream, &caller->buffer, bytes, caller->size), NULL));
    return caller;
}

static int read_frames(const Caller *caller, AVFrame *const *frames, int count, const CuvfTensorSteps *steps)
{
    return cuvf_tensor_read(caller->reader, frames, count, (void *)caller->buffer.address, caller->size, steps,
                            caller->stream.handle);
}

static double colour_at(const Caller *caller, int item, int x, int y, int primary)
{
    const CuvfTensorFormat *format = &caller->format;
    const int channel = format->order == CUVF_TENSOR_BGR ? 2 - primary : primary;
    const int pixels = format->width * format->height;
    const int pixel = av_clip(y, 0, format->height - 1) * format->width + av_clip(x, 0, format->width - 1);
    const double value =
        caller->values[3 * pixels * item +
                       (format->layout == CUVF_TENSOR_NCHW ? channel * pixels + pixel : 3 * pixel + channel)];
    const double deviation = format->deviation[channel] > 0 ? format->deviation[channel] : 1;
    return av_clipd(format->type == CUVF_TENSOR_U8 ? value / 255 : value * deviation + format->mean[channel], 0, 1);
}

/* The share that a pixel has of the `span` pixels around `centre`. */
static double overlap(int pixel, double centre, int span)
{
    return fmax(fmin(pixel + 0.5, centre + span / 2.0) - fmax(pixel - 0.5, centre - span / 2.0), 0) / span;
}

/* For frames tagged BT.709. */
static double expected_code(const Caller *caller, int item, const AVFrame *frame, int component, int x, int y)
{
    static const double sites[][2] = {[AVCHROMA_LOC_UNSPECIFIED] = {0, 0.5},
                                      [AVCHROMA_LOC_CENTER] = {0.5, 0.5},
                                      [AVCHROMA_LOC_TOPLEFT] = {0, 0},
                                      [AVCHROMA_LOC_BOTTOM] = {0.5, 1}};
    const double highest = (1 << frame_depth(frame)) - 1;
    if (component == 3)
        return highest;
    const AVPixFmtDescriptor *descriptor = av_pix_fmt_desc_get(frame->format);
    const int across = component ? 1 << descriptor->log2_chroma_w : 1;
    const int down = component ? 1 << descriptor->log2_chroma_h : 1;
    const double centre_x = x * across + (across - 1) * sites[frame->chroma_location][0];
    const double centre_y = y * down + (down - 1) * sites[frame->chroma_location][1];
    double rgb[3] = {0};
    for (int i = 0; i < 4 * 4 * 3; i++) {
        const int column = x * across - 1 + i / 3 % 4;
        const int row = y * down - 1 + i / 12;
        rgb[i % 3] += overlap(column, centre_x, across) * overlap(row, centre_y, down) *
                      colour_at(caller, item, column, row, i % 3);
    }
    if (frame_is_rgb(frame))
        return rgb[component] * highest;
    const double luma = 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
    const double value = component == 0 ? luma : component == 1 ? (rgb[2] - luma) / 1.8556 : (rgb[0] - luma) / 1.5748;
    const double unit = (highest + 1) / 256;
    if (frame->color_range == AVCOL_RANGE_JPEG)
        return fmin(value * highest + (component ? 128 * unit : 0), highest);
    return (component ? 128 + 224 * value : 16 + 219 * value) * unit;
}

static void check_frame(const Caller *caller, int item, AVFrame *on_gpu)
{
    const AVFrame *frame = to_host(on_gpu);
    for (int component = 0; component < component_count(frame); component++) {
        EACH_SAMPLE(frame, component, x, y)
            CHECK_NEAR(sample(frame, component, x, y), expected_code(caller, item, frame, component, x, y),
                       0.5 + ldexp(4e-7, frame_depth(frame)));
    }
}

static AVFrame *blank(const char *format, int width, int height)
{
    return tag_sdr(noise_frame(format, width, height, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG);
}

TEST(every_format_type_and_layout)
{
    const CuvfTensorFormat formats[] = {FORMAT(132, 10, IMAGENET),
                                        FORMAT(136, 3, .type = CUVF_TENSOR_F16, .order = CUVF_TENSOR_BGR, IMAGENET),
                                        FORMAT(8, 2, .type = CUVF_TENSOR_U8),
                                        FORMAT(7, 9, CUVF_TENSOR_NHWC, CUVF_TENSOR_U8),
                                        FORMAT(10, 4, CUVF_TENSOR_NHWC, CUVF_TENSOR_F16),
                                        FORMAT(1, 1)};
    EACH(format, formats) {
        const Caller *caller = new_caller(test_device(), *format, 1);
        for (int i = 0; native_format(i); i++) {
            trying("%s, %dx%d", native_format(i), format->width, format->height);
            AVFrame *frame = to_gpu(blank(native_format(i), format->width, format->height));
            CHECK_OK(read_frames(caller, &frame, 1, NULL));
            check_frame(caller, 0, frame);
        }
    }
}

TEST(each_frame_of_a_batch_follows_its_own_tags)
{
    static const enum AVChromaLocation sitings[] = {AVCHROMA_LOC_CENTER, AVCHROMA_LOC_TOPLEFT, AVCHROMA_LOC_BOTTOM};
    enum { COUNT = 11 };
    const Caller *caller = new_caller(test_device(), FORMAT(12, 7, IMAGENET), COUNT);
    AVFrame *frames[COUNT];
    for (int i = 0; i < COUNT; i++) {
        AVFrame *frame = blank(i % 2 ? "nv12" : "p010", 12, 7);
        frame->chroma_location = sitings[i % 3];
        frame->color_range = i % 4 ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
        frames[i] = i % 5 ? to_gpu(frame) : to_gpu_unaligned(frame);
    }
    CHECK_OK(read_frames(caller, frames, COUNT, NULL));
    for (int i = 0; i < COUNT; i++)
        check_frame(caller, i, frames[i]);
}

TEST(not_a_number_is_black_and_infinities_are_clamped)
{
    static const uint16_t halves[] = {0x7E00, 0xFE00, 0x7C00, 0xFC00};
    static const float floats[] = {NAN, -NAN, INFINITY, -INFINITY};
    static const enum CuvfTensorType types[] = {CUVF_TENSOR_F16, CUVF_TENSOR_F32};
    EACH(type, types) {
        Caller *caller = new_caller(test_device(), FORMAT(8, 2, .type = *type), 1);
        const size_t size = *type == CUVF_TENSOR_F16 ? sizeof(halves) : sizeof(floats);
        char *elements = scratch(caller->size);
        for (size_t at = 0; at < caller->size; at += size)
            memcpy(elements + at, *type == CUVF_TENSOR_F16 ? (const void *)halves : floats, size);
        CHECK_OK(gpu_device_enter(test_device(), NULL));
        CHECK_OK(gpu_device_leave(gpu_buffer_write(&caller->stream, &caller->buffer, elements, caller->size), NULL));
        AVFrame *on_gpu = to_gpu(blank("nv12", 8, 2));
        CHECK_OK(read_frames(caller, &on_gpu, 1, NULL));
        const AVFrame *frame = to_host(on_gpu);
        EACH_SAMPLE(frame, 0, x, y)
            CHECK_EQUAL(sample(frame, 0, x, y), x % 4 == 2 ? 235 : 16);
    }
}

TEST(steps_replace_the_layout)
{
    Caller *caller = new_caller(test_device(), FORMAT(8, 4, IMAGENET), 1);
    AVFrame *frame = to_gpu(blank("nv12", 8, 4));
    CHECK_OK(read_frames(caller, &frame, 1, &(CuvfTensorSteps){0, 4, 96, 12}));
    caller->format.layout = CUVF_TENSOR_NHWC;
    check_frame(caller, 0, frame);
}

TEST(a_bad_frame_leaves_the_others_alone)
{
    const Caller *caller = new_caller(test_device(), FORMAT(8, 4), 2);
    AVFrame *software = blank("nv12", 8, 4);
    AVFrame *good = to_gpu(software);
    AVFrame *ictcp = to_gpu(software);
    ictcp->colorspace = AVCOL_SPC_ICTCP;
    const struct {
        AVFrame *frame;
        const char *message;
    } cases[] = {{NULL, "item 1 is not a CUDA frame"},
                 {software, "not a CUDA frame"},
                 {to_gpu(blank("nv12", 8, 6)), "is 8x6: it must be 8x4"},
                 {ictcp, "not a matrix"},
                 {to_device(new_device(0, 0), software), "another CUDA device context"}};
    clear_log();
    EACH(bad, cases)
        check_one_refusal(read_frames(caller, (AVFrame *[]){good, bad->frame}, 2, NULL), bad->message);
    check_one_refusal(read_frames(caller, (AVFrame *[]){good, good, good}, 3, NULL), "cannot hold 3 items");
    check_one_refusal(read_frames(caller, &good, 1, &(CuvfTensorSteps){0, SIZE_MAX / 2 + 1, 32, 4}), "cannot hold");
    check_one_refusal(read_frames(caller, &good, 1, &(CuvfTensorSteps){0, 128, 32, 2}), "multiples of");
    check_one_refusal(read_frames(caller, &good, -1, NULL), "a count from 0 up");
    CHECK_FRAMES(to_host(good), software, 0);
}

TEST(memory_that_kernels_cannot_reach_is_refused_both_ways)
{
    const Caller *caller = new_caller(test_device(), FORMAT(8, 4), 1);
    const Caller *stranger = new_caller(new_device(0, 0), FORMAT(8, 4), 1);
    AVFrame *frame = to_gpu(blank("nv12", 8, 4));
    const struct {
        void *tensor;
        const char *message;
    } cases[] = {{scratch(caller->size), "not in GPU memory"},
                 {(void *)stranger->buffer.address, "another CUDA context"}};
    clear_log();
    EACH(bad, cases) {
        check_one_refusal(
            cuvf_tensor_write(caller->writer, &(CuvfTensorItem){frame}, 1, bad->tensor, caller->size, NULL),
            bad->message);
        check_one_refusal(cuvf_tensor_read(caller->reader, &frame, 1, bad->tensor, caller->size, NULL, NULL),
                          bad->message);
    }
    CHECK_OK(read_frames(caller, &frame, 1, NULL));
    check_frame(caller, 0, frame);
}
