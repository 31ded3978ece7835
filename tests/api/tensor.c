#include "tests/reference/tensor.h"
#include "hwctx/memory.h"
#include "tests/support/graph.h"

#define GUARD_BYTES 64
#define GUARD 0xA5
#define FORMAT(w, h, ...) ((CuvfTensorFormat){.struct_size = sizeof(CuvfTensorFormat), w, h, __VA_ARGS__})
#define IMAGENET .mean = {0.485F, 0.456F, 0.406F}, .deviation = {0.229F, 0.224F, 0.225F}

/* What an application has: a stream of its own, and memory for a tensor with a guard on each side. */
typedef struct Caller {
    CuvfTensorFormat format;
    CuvfTensorWriter *writer;
    GpuStream stream;
    GpuBuffer buffer;
    size_t size;
    void *tensor;
} Caller;

static int element_bytes(const CuvfTensorFormat *format)
{
    return format->type == CUVF_TENSOR_U8 ? 1 : format->type == CUVF_TENSOR_F16 ? 2 : 4;
}

static void free_caller(void *resource)
{
    Caller *caller = resource;
    cuvf_tensor_writer_free(&caller->writer);
    gpu_buffer_free(&caller->stream, &caller->buffer);
    gpu_stream_close(&caller->stream);
}

static Caller *new_caller(CuvfTensorFormat format, int count)
{
    Caller *caller = scratch(sizeof(*caller));
    at_test_end(free_caller, caller);
    caller->format = format;
    caller->size = (size_t)count * 3 * format.width * format.height * element_bytes(&format);
    CHECK_OK(cuvf_tensor_writer_create(&caller->writer, &format));
    CHECK_OK(gpu_stream_open(&caller->stream, test_device(), 0, NULL));

    const size_t size = caller->size + GUARD_BYTES + GUARD_BYTES;
    CHECK_OK(gpu_begin(&caller->stream));
    const int status = gpu_buffer_write(&caller->stream, &caller->buffer, memset(scratch(size), GUARD, size), size);
    CHECK_OK(gpu_end(&caller->stream, status));
    caller->tensor = (void *)(caller->buffer.address + GUARD_BYTES);
    return caller;
}

static int write_items(const Caller *caller, CuvfTensorItem *items, int count)
{
    return cuvf_tensor_write(caller->writer, items, count, caller->tensor, caller->size, caller->stream.handle);
}

/* Ordered by the stream alone, as a model would be. */
static const uint8_t *read_back(const Caller *caller, CUstream stream)
{
    uint8_t *bytes = scratch(caller->buffer.size);
    CHECK_OK(gpu_device_enter(test_device(), NULL));
    int status = DRIVER_CALL(NULL, cuMemcpyDtoHAsync, bytes, caller->buffer.address, caller->buffer.size, stream);
    if (status >= 0)
        status = DRIVER_CALL(NULL, cuStreamSynchronize, stream);
    CHECK_OK(gpu_device_leave(status, NULL));
    for (int i = 0; i < GUARD_BYTES; i++)
        CHECK(bytes[i] == GUARD && bytes[GUARD_BYTES + caller->size + i] == GUARD);
    return bytes + GUARD_BYTES;
}

static double element(const CuvfTensorFormat *format, const uint8_t *tensor, int item, int pixel, int channel)
{
    const size_t pixels = (size_t)format->width * format->height;
    const size_t index = 3 * pixels * item +
                         (format->layout == CUVF_TENSOR_NCHW ? channel * pixels + pixel : 3 * (size_t)pixel + channel);
    if (format->type == CUVF_TENSOR_U8)
        return tensor[index];
    if (format->type == CUVF_TENSOR_F32)
        return ((const float *)tensor)[index];
    const int half = ((const uint16_t *)tensor)[index];
    const int exponent = half >> 10 & 31;
    return (half >> 15 ? -1 : 1) * ldexp((half & 1023) + (exponent ? 1024 : 0), FFMAX(exponent, 1) - 25);
}

static void check_item(const CuvfTensorFormat *format, const uint8_t *tensor, int item, const double *expected)
{
    for (int i = 0; i < 3 * format->width * format->height; i++) {
        /* A third of a 16-bit step for the arithmetic, and half a step of the type. */
        const double deviation = format->deviation[i % 3] > 0 ? format->deviation[i % 3] : 1;
        double tolerance = 5e-6 / deviation;
        if (format->type == CUVF_TENSOR_U8)
            tolerance = 0.5 + 255 * tolerance;
        else if (format->type == CUVF_TENSOR_F16)
            tolerance += fabs(expected[i]) * 0x1p-11;
        CHECK_NEAR(element(format, tensor, item, i / 3, i % 3), expected[i], tolerance);
    }
}

static CuvfRect whole(const AVFrame *frame)
{
    return (CuvfRect){0, 0, frame->width, frame->height};
}

/* `crop` is what the item should come to, in the software frame. Returns the placement. */
static CuvfRect check_written(CuvfTensorFormat format, CuvfTensorItem item, const AVFrame *frame, CuvfRect crop)
{
    const Caller *caller = new_caller(format, 1);
    CHECK_OK(write_items(caller, &item, 1));
    check_item(&format, read_back(caller, caller->stream.handle), 0,
               reference_tensor(&format, frame, crop, item.placed));
    return item.placed;
}

static CuvfRect check_whole(CuvfTensorFormat format, const AVFrame *frame)
{
    return check_written(format, (CuvfTensorItem){to_gpu(frame)}, frame, whole(frame));
}

TEST(known_colours)
{
    /* BT.709's red and limited range's mid grey, (126 - 16) / 219. */
    const AVFrame *red = to_gpu(tag_sdr(flat_frame("nv12", 9, 7, 63, 102, 240), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG));
    CuvfTensorItem items[] = {{red}, {to_gpu(flat_frame("nv12", 4, 4, 126, 128, 128))}};
    const Caller *caller =
        new_caller(FORMAT(1, 1, .order = CUVF_TENSOR_BGR, .mean = {0, 0.5F, 0}, .deviation = {2}), 2);
    CHECK_OK(write_items(caller, items, 2));
    const float *values = (const float *)read_back(caller, caller->stream.handle);
    const double grey = 110.0 / 219;
    const double expected[] = {0, -0.5, 1, grey / 2, grey - 0.5, grey};
    for (int i = 0; i < 6; i++)
        CHECK_NEAR(values[i], expected[i], i < 3 ? 1.0 / 255 : 1e-6);
}

TEST(rgb_at_its_own_size_is_unchanged)
{
    const AVFrame *frame = noise_frame("rgb0", 37, 11, 1);
    const Caller *caller = new_caller(FORMAT(37, 11, CUVF_TENSOR_NHWC, CUVF_TENSOR_U8), 1);
    CHECK_OK(write_items(caller, &(CuvfTensorItem){to_gpu(frame)}, 1));
    const uint8_t *bytes = read_back(caller, caller->stream.handle);
    for (int i = 0; i < 37 * 11 * 3; i++)
        CHECK_EQUAL(bytes[i], sample(frame, i % 3, i / 3 % 37, i / 3 / 37));
}

TEST(every_layout_type_order_and_resize)
{
    const AVFrame *frame = noise_frame("nv12", 97, 45, 2);
    for (int i = 0; i < 24; i++) {
        trying("combination %d", i);
        CuvfTensorFormat format = FORMAT(35, 27, i % 2, i / 2 % 3, i / 6 % 2, CUVF_TENSOR_LETTERBOX, i / 12, IMAGENET,
                                         .fill = {0.25F, 0.4F, 1});
        for (int c = 0; format.type == CUVF_TENSOR_U8 && c < 3; c++)
            format.mean[c] = format.deviation[c] = 0;
        check_whole(format, frame);
    }
}

TEST(every_format_and_tag)
{
    static const enum AVColorSpace matrices[] = {AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL, AVCOL_SPC_UNSPECIFIED};
    for (int i = 0; native_format(i); i++) {
        trying("%s", native_format(i));
        AVFrame *frame = noise_frame(native_format(i), 43, 29, i);
        if (!frame_is_rgb(frame))
            tag_sdr(frame, matrices[i % 3], i % 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        check_written(FORMAT(17, 33), (CuvfTensorItem){to_gpu_unaligned(frame)}, frame, whole(frame));
    }
    AVFrame *frame = noise_frame("nv12", 10, 8, 3);
    for (frame->chroma_location = 0; frame->chroma_location < AVCHROMA_LOC_NB; frame->chroma_location++) {
        trying("siting %d", frame->chroma_location);
        check_whole(FORMAT(41, 35), frame);
    }
}

TEST(extreme_sizes)
{
    static const int sizes[][4] = {{1, 1, 5, 3},      {3, 5, 1, 1},     {16384, 2, 65, 1},
                                   {2, 16384, 2, 67}, {3, 1, 16384, 1}, {256, 255, 1, 1}};
    EACH(size, sizes) {
        trying("%dx%d to %dx%d", (*size)[0], (*size)[1], (*size)[2], (*size)[3]);
        const AVFrame *frame = noise_frame("p010", (*size)[0], (*size)[1], 4);
        check_whole(FORMAT((*size)[2], (*size)[3]), frame);
        check_whole(FORMAT((*size)[2], (*size)[3], .resize = CUVF_TENSOR_BILINEAR), frame);
    }
}

TEST(real_footage)
{
    for (int i = 0; footage(i) && i < 2; i++) {
        trying("%s", footage(i));
        check_whole(FORMAT(64, 64, .type = CUVF_TENSOR_F16, IMAGENET), clip_frame(footage(i), "nv12", 1));
    }
}

TEST(crops_add_to_the_frames_own)
{
    /* Untagged and taller than 576 rows, so it is BT.709 however small the crop. */
    const AVFrame *frame = noise_frame("nv12", 30, 600, 5);
    static const CuvfRect crops[] = {{3, 5, 20, 11}, {0, 0, 1, 1}, {4, 570, 21, 24}, {24, 2, 1, 9}};
    AVFrame *cropped = to_gpu(frame);
    cropped->crop_left = 3;
    cropped->crop_top = 2;
    cropped->crop_right = 2;
    cropped->crop_bottom = 4;
    EACH(crop, crops) {
        trying("%dx%d", crop->width, crop->height);
        const CuvfRect sum = {crop->x + 3, crop->y + 2, crop->width, crop->height};
        check_written(FORMAT(13, 16), (CuvfTensorItem){cropped, *crop}, frame, sum);
    }
    check_written(FORMAT(13, 16), (CuvfTensorItem){cropped}, frame, (CuvfRect){3, 2, 25, 594});
}

TEST(letterbox_keeps_the_displayed_shape)
{
    static const struct {
        int width, height;
        AVRational aspect;
        CuvfRect placed;
    } cases[] = {{96, 54, {0, 1}, {0, 7, 32, 18}},
                 {18, 32, {1, 1}, {7, 0, 18, 32}},
                 {45, 36, {64, 45}, {0, 7, 32, 18}},
                 {8, 8, {1, 1}, {0, 0, 32, 32}},
                 {400, 2, {1, 1}, {0, 15, 32, 1}}};
    EACH(item, cases) {
        trying("%dx%d", item->width, item->height);
        AVFrame *frame = scene_frame("yuv420p", item->width, item->height, 6);
        frame->sample_aspect_ratio = item->aspect;
        const CuvfRect placed = check_whole(FORMAT(32, 32, .fit = CUVF_TENSOR_LETTERBOX, .fill = {0.5F}), frame);
        CHECK(!memcmp(&placed, &item->placed, sizeof(placed)));
    }
}

TEST(a_batch_of_mixed_items_on_the_devices_stream)
{
    enum { COUNT = 19 };
    const CuvfTensorFormat format = FORMAT(12, 10, .type = CUVF_TENSOR_F16, .fit = CUVF_TENSOR_LETTERBOX, IMAGENET);
    const AVFrame *frames[COUNT];
    CuvfTensorItem items[COUNT];
    const Caller *caller = new_caller(format, COUNT);
    for (int i = 0; i < COUNT; i++) {
        frames[i] = noise_frame(native_format(i % 6), 5 + 3 * i, 40 - i, i);
        items[i] = (CuvfTensorItem){to_gpu(frames[i])};
    }
    CUstream stream = gpu_device_stream(test_device());
    CHECK_OK(cuvf_tensor_write(caller->writer, items, COUNT, caller->tensor, caller->size, stream));
    const uint8_t *tensor = read_back(caller, stream);
    for (int i = 0; i < COUNT; i++)
        check_item(&format, tensor, i, reference_tensor(&format, frames[i], whole(frames[i]), items[i].placed));
}

TEST(a_frame_may_be_reused_at_once)
{
    const AVFrame *frame = noise_frame("nv12", 64, 48, 7);
    const Caller *caller = new_caller(FORMAT(20, 20), 1);
    CuvfTensorItem item = {to_gpu(frame)};
    CHECK_OK(write_items(caller, &item, 1));

    CUstream stream = gpu_device_stream(test_device());
    CHECK_OK(gpu_device_enter(test_device(), NULL));
    int status = DRIVER_CALL(NULL, cuMemsetD8Async, (CUdeviceptr)item.frame->data[0], 0, 64, stream);
    CHECK_OK(gpu_device_leave(status < 0 ? status : DRIVER_CALL(NULL, cuStreamSynchronize, stream), NULL));
    check_item(&caller->format, read_back(caller, caller->stream.handle), 0,
               reference_tensor(&caller->format, frame, whole(frame), item.placed));
}

TEST(a_steady_write_is_one_launch_and_no_wait)
{
    static const char *const calls[] = {"cuLaunchKernel", "cuStreamSynchronize", "cuEventSynchronize", "cuEventQuery",
                                        "cuEventCreate",  "cuModuleLoadData",    "cuMemAlloc_v2"};
    const Caller *caller = new_caller(FORMAT(8, 8), 2);
    const AVFrame *frame = to_gpu(noise_frame("nv12", 16, 16, 8));
    CuvfTensorItem items[] = {{frame}, {frame}};
    EACH(call, calls) {
        trying("%s", *call);
        CHECK_OK(write_items(caller, items, 2));
        const long before = emulator_count(*call);
        CHECK_OK(write_items(caller, items, 2));
        CHECK_EQUAL(emulator_count(*call) - before, call == calls);
    }
}

static void stop_failing(void *unused)
{
    (void)unused;
    emulator_configure("fail=");
}

TEST(each_driver_call_may_fail)
{
    emulator_configure("fail=");
    const Caller *caller = new_caller(FORMAT(8, 8), 1);
    at_test_end(stop_failing, NULL);
    CuvfTensorItem item = {to_gpu(noise_frame("nv12", 16, 16, 9))};
    CHECK_OK(write_items(caller, &item, 1));
    const long objects = emulator_count("objects");
    int call = 0;
    for (bool injected = true; injected; call++) {
        trying("call %d", call);
        CuvfTensorWriter *writer;
        CHECK_OK(cuvf_tensor_writer_create(&writer, &caller->format));
        emulator_configure(text("fail=any:after=%d", call));
        const int status = cuvf_tensor_write(writer, &item, 1, caller->tensor, caller->size, caller->stream.handle);
        injected = emulator_count("injected");
        stop_failing(NULL);
        cuvf_tensor_writer_free(&writer);
        CHECK_EQUAL(status < 0, injected);
        CHECK_EQUAL(emulator_count("objects"), objects);
    }
    CHECK(call > 5);
}

static int create_and_free(const void *format)
{
    CuvfTensorWriter *writer;
    const int status = cuvf_tensor_writer_create(&writer, format);
    CHECK_EQUAL(!writer, status < 0);
    cuvf_tensor_writer_free(&writer);
    CHECK(!writer);
    return status;
}

TEST(bad_formats_are_refused)
{
    check_one_refusal(create_and_free(NULL), "struct_size");
    check_one_refusal(create_and_free(&(CuvfTensorFormat){.width = 8, .height = 8}), "struct_size");
    check_one_refusal(create_and_free(&FORMAT(0, 8)), "0x8 is out of range");
    check_one_refusal(create_and_free(&FORMAT(8, 16385)), "8x16385 is out of range");
    check_one_refusal(create_and_free(&FORMAT(8, 8, .type = 3)), "not one that cuvf");
    check_one_refusal(create_and_free(&FORMAT(8, 8, .layout = -1)), "not one that cuvf");
    check_one_refusal(create_and_free(&FORMAT(8, 8, .mean = {0, 0, NAN})), "finite mean");
    check_one_refusal(create_and_free(&FORMAT(8, 8, .deviation = {1, -1})), "positive deviation");
    check_one_refusal(create_and_free(&FORMAT(8, 8, .fill = {114})), "fill from 0 to 1");
    check_one_refusal(create_and_free(&FORMAT(8, 8, .type = CUVF_TENSOR_U8, IMAGENET)), "takes no mean");
}

TEST(a_later_headers_struct_works_while_its_new_fields_are_zero)
{
    struct {
        CuvfTensorFormat format;
        int64_t added;
    } later = {FORMAT(8, 8)};
    later.format.struct_size = sizeof(later);
    CHECK_OK(create_and_free(&later));
    later.added = 1;
    check_one_refusal(create_and_free(&later), "Update cuvf");
}

TEST(a_bad_item_leaves_the_tensor_alone)
{
    const Caller *caller = new_caller(FORMAT(2, 2), 2);
    AVFrame *software = noise_frame("nv12", 20, 10, 1);
    const AVFrame *frame = to_gpu(software);
    AVFrame *emptied = to_gpu(software);
    emptied->crop_left = emptied->crop_right = 10;
    AVFrame *ictcp = to_gpu(software);
    ictcp->colorspace = AVCOL_SPC_ICTCP;
    const struct {
        CuvfTensorItem item;
        const char *message;
    } cases[] = {{{NULL}, "item 1 is not a CUDA frame"},
                 {{software}, "hwupload_cuvf"},
                 {{frame, {1, 0, 20, 10}}, "crop of 20x10 at 1,0"},
                 {{frame, {-1, 0, 4, 4}}, "not within its 20x10 picture"},
                 {{frame, {2, 2, 0, 0}}, "not within"},
                 {{frame, {0, INT_MAX, 1, INT_MAX}}, "not within"},
                 {{emptied}, "crop fields"},
                 {{ictcp}, "not a matrix"},
                 {{to_gpu(noise_frame("nv12", 514, 2, 1))}, "more than 256 times"},
                 {{to_device(new_device(0, 0), software)}, "another CUDA device context"}};
    clear_log();
    EACH(bad, cases)
        check_one_refusal(write_items(caller, (CuvfTensorItem[]){{frame}, bad->item}, 2), bad->message);

    CuvfTensorItem items[] = {{frame}, {frame}, {frame}};
    check_one_refusal(write_items(caller, items, 3), "96 bytes cannot hold 3 items of 48");
    check_one_refusal(write_items(caller, items, -1), "a count from 0 up");
    check_one_refusal(cuvf_tensor_write(caller->writer, items, 1, NULL, 96, NULL), "and a tensor");
    check_one_refusal(cuvf_tensor_write(caller->writer, items, 1, (char *)caller->tensor + 2, 94, NULL), "multiple of");
    CHECK_OK(write_items(caller, NULL, 0));
    const uint8_t *tensor = read_back(caller, caller->stream.handle);
    for (size_t i = 0; i < caller->size; i++)
        CHECK_EQUAL(tensor[i], GUARD);
}
