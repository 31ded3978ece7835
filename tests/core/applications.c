/* What applications do that the ffmpeg tool does not: their own contexts and streams, many graphs, many threads. */
#include <malloc.h>
#include <pthread.h>

#include <libavutil/hwcontext.h>

#include "engine/gpu_filter.h"
#include "tests/support/graph.h"
#include "tests/support/probe_rig.h"

#include <libavutil/hwcontext_cuda.h>

#define MAIN_JOB "scale_cuvf=iw/2:ih/2,tonemap_cuvf"
#define PRIMARY_CONTEXT 1

static AVFrame *hdr_frame(int width, int height, unsigned seed)
{
    return tag_hdr(scene_frame("p010", width, height, seed), AVCOL_TRC_SMPTE2084);
}

static void unref(void *buffer)
{
    av_buffer_unref((AVBufferRef **)&buffer);
}

/* A device as an application describes it: its own context and non-blocking stream. */
static AVBufferRef *device_on(const ProbeRig *rig)
{
    AVBufferRef *device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
    CHECK(device);
    at_test_end(unref, device);
    AVCUDADeviceContext *cuda = ((AVHWDeviceContext *)device->data)->hwctx;
    cuda->cuda_ctx = gpu_device_context(rig->device);
    cuda->stream = rig->stream.handle;
    CHECK_OK(av_hwdevice_ctx_init(device));
    return device;
}

static void queue_copy(CUstream stream, const AVFrame *to, const AVFrame *from)
{
    const PlaneSizes sizes = plane_sizes(frame_sample_format(from), from->width, from->height);
    for (int i = 0; i < sizes.count; i++) {
        const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                    .srcDevice = (CUdeviceptr)from->data[i],
                                    .srcPitch = from->linesize[i],
                                    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                    .dstDevice = (CUdeviceptr)to->data[i],
                                    .dstPitch = to->linesize[i],
                                    .WidthInBytes = sizes.row_bytes[i],
                                    .Height = sizes.rows[i]};
        CHECK_OK(DRIVER_CALL(NULL, cuMemcpy2DAsync, &copy, stream));
    }
}

/* One input buffer is refilled at once and outputs are recycled, with no wait, behind a backlog of other work. */
TEST(an_own_stream_on_a_busy_gpu_matches_a_synchronised_run)
{
    enum { FRAMES = 300, PICTURES = 7 };
    const int side = is_emulated() ? 16 : 256;
    ProbeRig *rig = new_probe_rig();
    AVBufferRef *device = device_on(rig);
    CHECK_OK(gpu_buffer_reserve(&rig->stream, &rig->to, is_emulated() ? 1024 : 512 << 20));
    AVFrame *pictures[PICTURES];
    AVFrame *expected[PICTURES];
    for (int i = 0; i < PICTURES; i++) {
        pictures[i] = to_device(device, hdr_frame(side, side, i));
        expected[i] = filtered(MAIN_JOB, hdr_frame(side, side, i));
    }
    AVFrame *results[FRAMES];
    for (int n = 0; n < FRAMES; n++)
        results[n] = to_device(device, expected[(n + 1) % PICTURES]);

    AVFrame *input = to_device(device, hdr_frame(side, side, PICTURES));
    Graph *graph = new_graph();
    CHECK_OK(graph_open(graph, MAIN_JOB, &input));
    for (int n = 0; n < FRAMES; n++) {
        const size_t mark = resource_mark();
        Frames out = {0};
        CHECK_OK(DRIVER_CALL(NULL, cuMemsetD8Async, rig->to.address, 0, rig->to.size, rig->stream.handle));
        queue_copy(rig->stream.handle, input, pictures[n % PICTURES]);
        input->pts = n;
        CHECK_OK(graph_send(graph, 0, input));
        CHECK_OK(graph_collect(graph, 0, &out));
        CHECK(out.count == 1 && gpu_frames_device(out.at[0]->hw_frames_ctx)->data == device->data);
        queue_copy(rig->stream.handle, results[n], out.at[0]);
        release_since(mark);
    }
    for (int n = 0; n < FRAMES; n++)
        CHECK_FRAMES(to_host(results[n]), expected[n % PICTURES], 0);
}

static AVFrame *only_output(Graph *graph, const char *description, AVFrame *input)
{
    Frames out = {0};
    CHECK_OK(graph_open(graph, description, &input));
    CHECK_OK(run_graph(graph, &input, 0, 1, &out));
    return out.at[0];
}

TEST(the_device_is_the_inputs_else_the_users)
{
    AVBufferRef *primary = new_device(0, PRIMARY_CONTEXT);
    AVFrame *in = hdr_frame(32, 16, 1);
    for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
        Graph *graph = new_graph();
        graph->device = primary;
        AVFrame *out = only_output(graph, MAIN_JOB, on_gpu ? to_gpu(in) : in);
        CHECK(gpu_frames_device(out->hw_frames_ctx)->data == (on_gpu ? test_device() : primary)->data);
        CHECK_FRAMES(to_host(out), filtered(MAIN_JOB, in), 0);
    }
}

TEST(frames_move_to_a_second_gpu)
{
    int count = 0;
    if (is_emulated())
        emulator_configure("devices=2");
    if (driver.cuDeviceGetCount(&count) || count < 2)
        skip("needs two GPUs");
    AVFrame *in = noise_frame("nv12", 321, 241, 1);
    AVFrame *out = only_output(new_graph(), "hwupload_cuvf=device=1", to_gpu(in));
    CHECK_EQUAL(gpu_device_ordinal(gpu_frames_device(out->hw_frames_ctx), NULL), 1);
    CHECK_FRAMES(to_host(out), in, 0);
}

TEST(the_priority_option_sets_the_streams)
{
    Graph *graph = new_graph();
    only_output(graph, "scale_cuvf@it=8:8:priority=-1", scene_frame("nv12", 16, 16, 1));
    const GpuFilter *filter = avfilter_graph_get_filter(graph->graph, "scale_cuvf@it")->priv;
    int priority = 0;
    CHECK_OK(gpu_device_enter(filter->stream.device, NULL));
    CHECK_OK(gpu_device_leave(DRIVER_CALL(NULL, cuStreamGetPriority, filter->stream.handle, &priority), NULL));
    CHECK_EQUAL(priority, -1);
}

/* The ffmpeg tool rebuilds its graph on most of these, but an application need not. */
TEST(one_graph_follows_every_change_of_its_input)
{
    const char *job = "scale_cuvf=32:16,tonemap_cuvf,hwdownload_cuvf";
    AVFrame *const pictures[] = {
        tag_sdr(scene_frame("nv12", 64, 32, 1), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG),
        tag_sdr(scene_frame("nv12", 90, 50, 2), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG),
        tag_sdr(scene_frame("nv12", 90, 50, 3), AVCOL_SPC_BT709, AVCOL_RANGE_JPEG),
        tag_sdr(scene_frame("nv12", 90, 50, 4), AVCOL_SPC_SMPTE170M, AVCOL_RANGE_MPEG),
        hdr_frame(90, 50, 5),
        tag_sdr(scene_frame("yuv444p", 32, 16, 6), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG),
        tag_sdr(scene_frame("nv12", 64, 32, 7), AVCOL_SPC_BT709, AVCOL_RANGE_MPEG),
    };
    enum { COUNT = FF_ARRAY_ELEMS(pictures) };
    AVBufferRef *other = new_device(0, 0);
    AVFrame *on_gpu[COUNT];
    for (int i = 0; i < COUNT; i++)
        on_gpu[i] = to_device(i % 3 == 2 ? other : test_device(), pictures[i]);
    const Frames *out = filtered_frames(job, on_gpu, 1, COUNT);
    for (int i = 0; i < COUNT; i++) {
        trying("frame %d", i);
        /* A link keeps its first range and matrix, so the conversion may be rounded at another filter. */
        CHECK_FRAMES(out->at[i], filtered(job, pictures[i]), 1);
    }
}

static uint32_t run_whole_job(AVFrame *input, int frames)
{
    const size_t mark = resource_mark();
    Graph *graph = new_graph();
    Frames out = {0};
    uint32_t checksum = 0;
    if (graph_open(graph, MAIN_JOB ",hwdownload_cuvf=async_depth=2", &input) >= 0 &&
        run_graph(graph, &input, 0, frames, &out) >= 0) {
        for (int i = 0; i < out.count; i++)
            checksum = checksum * 31 + frame_checksum(out.at[i]);
    }
    release_since(mark);
    return checksum;
}

typedef struct Usage {
    double host, gpu, pinned;
} Usage;

/* glibc counts the freed blocks that a thread keeps as used. A full cache is the same at each reading. */
static void fill_malloc_cache(void)
{
    for (size_t size = 24; size <= 1032; size += 16) {
        void *volatile blocks[32];
        for (size_t i = 0; i < FF_ARRAY_ELEMS(blocks); i++)
            blocks[i] = malloc(size);
        for (size_t i = 0; i < FF_ARRAY_ELEMS(blocks); i++)
            free(blocks[i]);
    }
}

static Usage usage(void)
{
    size_t available;
    size_t total;
    CHECK_OK(gpu_device_enter(test_device(), NULL));
    CHECK_OK(gpu_device_leave(DRIVER_CALL(NULL, cuMemGetInfo, &available, &total), NULL));
    fill_malloc_cache();
    const struct mallinfo2 heap = mallinfo2();
    return (Usage){(double)(heap.uordblks + heap.hblkhd), (double)(total - available),
                   is_emulated() ? (double)emulator_count("pinned") : 0};
}

/* Other processes move a real GPU's free memory, so there it is only checked on request. */
TEST(a_thousand_graphs_leave_memory_flat)
{
    AVFrame *in = hdr_frame(16, 8, 1);
    const uint32_t expected = run_whole_job(in, 2);
    CHECK(expected);
    Usage before = {0};
    for (int i = 0; i < 1000; i++) {
        before = i == 50 ? usage() : before;
        CHECK_EQUAL(run_whole_job(in, 2), expected);
    }
    const Usage after = usage();
    if (is_wrapped())
        skip("the graphs ran, but a sanitizer's own records hide their use of memory");
    CHECK_AT_MOST(after.host - before.host, is_emulated() ? 16 << 10 : 1 << 20);
    CHECK_EQUAL(after.pinned, before.pinned);
    if (is_emulated() || getenv("CUVF_TEST_GPU_IS_IDLE"))
        CHECK_AT_MOST(after.gpu - before.gpu, 0);
}

typedef struct Worker {
    pthread_t thread;
    AVFrame *input;
    uint32_t checksum;
} Worker;

static void *work(void *argument)
{
    Worker *worker = argument;
    worker->checksum = run_whole_job(worker->input, 3);
    return NULL;
}

/* The picture is large enough for its upload to be shared among the copying threads. */
TEST(sixteen_threads_agree)
{
    AVFrame *in = hdr_frame(640, 420, 1);
    Worker workers[16];
    EACH(worker, workers) {
        worker->input = in;
        CHECK(!pthread_create(&worker->thread, NULL, work, worker));
    }
    EACH(worker, workers)
        pthread_join(worker->thread, NULL);
    const uint32_t expected = run_whole_job(in, 3);
    CHECK(expected);
    EACH(worker, workers)
        CHECK_EQUAL(worker->checksum, expected);
}
