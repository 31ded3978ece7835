#include <libavutil/opt.h>

#include "cuvf.h"
#include "tests/support/graph.h"

/* Keeps the top `rows` of an nv12 picture, and paints the first luma row with `level`. */
typedef struct Banner {
    int rows, level;
    char *failure;
    CUdeviceptr memory;
    CuvfShape input;
} Banner;

static int configured, closed;

#define FIELD(name) .offset = offsetof(Banner, name)
static const AVOption options[] = {{"rows", FIELD(rows), .type = AV_OPT_TYPE_INT, .max = 20000},
                                   {"level", FIELD(level), .type = AV_OPT_TYPE_INT, .default_val.i64 = 7, .max = 255,
                                    .flags = AV_OPT_FLAG_RUNTIME_PARAM, .unit = "level"},
                                   {"white", .type = AV_OPT_TYPE_CONST, .default_val.i64 = 235, .unit = "level"},
                                   {"failure", FIELD(failure), .type = AV_OPT_TYPE_STRING, .default_val.str = ""},
                                   {0}};

static int configure(void *state, const CuvfShape *input, CuvfShape *output)
{
    Banner *banner = state;
    configured++;
    banner->input = *input;
    output->height = banner->rows ? banner->rows : input->height;
    output->format = strcmp(banner->failure, "format") ? output->format : -5;
    if (input->format != AV_PIX_FMT_NV12)
        return AVERROR(ENOSYS);
    return banner->memory ? 0 : DRIVER_CALL(NULL, cuMemAlloc, &banner->memory, 16);
}

static int process(void *state, const AVFrame *input, AVFrame *output, CuvfStream stream)
{
    const Banner *banner = state;
    if (input->crop_left || input->crop_right || input->crop_top || input->crop_bottom ||
        input->width != banner->input.width || input->height != banner->input.height)
        return AVERROR_BUG;
    int status = strcmp(banner->failure, "process") ? 0 : AVERROR(EIO);
    for (int i = 0; status >= 0 && i < 2; i++) {
        const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                    .srcDevice = (CUdeviceptr)input->data[i],
                                    .srcPitch = input->linesize[i],
                                    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                    .dstDevice = (CUdeviceptr)output->data[i],
                                    .dstPitch = output->linesize[i],
                                    .WidthInBytes = output->width,
                                    .Height = output->height >> i};
        status = DRIVER_CALL(NULL, cuMemcpy2DAsync, &copy, stream);
    }
    if (status < 0)
        return status;
    return DRIVER_CALL(NULL, cuMemsetD8Async, (CUdeviceptr)output->data[0], banner->level, output->width, stream);
}

static void close_banner(void *state)
{
    const Banner *banner = state;
    closed += !banner->memory || driver.cuMemFree(banner->memory) == DRIVER_OK;
}

static const CuvfFilterType banner_type = {sizeof(CuvfFilterType),
                                           "banner",
                                           "Paint the first row.",
                                           sizeof(Banner),
                                           options,
                                           configure,
                                           process,
                                           close_banner};

static void register_banner(void)
{
    if (!avfilter_get_by_name("banner"))
        CHECK_OK(cuvf_filter_register(&banner_type));
    configured = closed = 0;
}

static AVFrame *expected_banner(const AVFrame *frame, int left, int top, int width, int height, int level)
{
    AVFrame *expected = new_frame("nv12", width, height);
    for (int c = 0; c < 3; c++) {
        EACH_SAMPLE(expected, c, x, y)
            set_sample(expected, c, x, y, c || y ? sample(frame, c, x + (left >> !!c), y + (top >> !!c)) : level);
    }
    return expected;
}

TEST(is_named_in_a_graph_with_its_options)
{
    register_banner();
    AVFrame *frame = noise_frame("nv12", 24, 16, 1);
    CHECK_FRAMES(filtered("banner", to_gpu(frame)), expected_banner(frame, 0, 0, 24, 16, 7), 0);
    CHECK_FRAMES(filtered("banner=6:white", frame), expected_banner(frame, 0, 0, 24, 6, 235), 0);
    CHECK_FRAMES(filtered("hwupload_cuvf,banner@a=level=9:priority=-1,banner=rows=4,hwdownload_cuvf", frame),
                 expected_banner(frame, 0, 0, 24, 4, 7), 0);
    CHECK(!strcmp(avfilter_get_by_name("banner")->description, "Paint the first row."));
}

TEST(gets_cropped_frames_whole)
{
    register_banner();
    const AVFrame *frame = noise_frame("nv12", 24, 16, 2);
    CHECK_FRAMES(filtered("crop=12:8:6:4,banner", to_gpu(frame)), expected_banner(frame, 6, 4, 12, 8, 7), 0);
    CHECK_FRAMES(filtered("crop=12:8:0:0,banner", to_gpu(frame)), expected_banner(frame, 0, 0, 12, 8, 7), 0);
}

TEST(follows_commands_and_changes_of_shape)
{
    register_banner();
    AVFrame *first = to_gpu(noise_frame("nv12", 24, 16, 3));
    Graph *graph = new_graph();
    Frames *out = scratch(sizeof(*out));
    CHECK_OK(graph_open(graph, "scale_cuvf@size=iw:ih,banner@b", &first));
    for (int i = 0; i < 3; i++) {
        if (i == 1)
            CHECK_OK(graph_command(graph, "banner@b", "level", "99"));
        if (i == 2)
            CHECK_OK(graph_command(graph, "scale_cuvf@size", "w", "12"));
        first->pts = 10 + i;
        CHECK_OK(graph_send(graph, 0, first));
        CHECK_OK(graph_collect(graph, 0, out));
        CHECK_EQUAL(out->at[i]->pts, 10 + i);
        CHECK_EQUAL(out->at[i]->width, i == 2 ? 12 : 24);
        CHECK_EQUAL(sample(to_host(out->at[i]), 0, 3, 0), i ? 99 : 7);
        CHECK_EQUAL(configured, i == 2 ? 2 : 1);
    }
    CHECK(graph_command(graph, "banner@b", "rows", "2") < 0);
    CHECK(graph_command(graph, "banner@b", "level", "256") < 0);
    CHECK_EQUAL(closed, 0);
    graph_close(graph);
    CHECK_EQUAL(closed, 1);
}

TEST(its_failures_end_the_graph_and_it_is_closed)
{
    register_banner();
    AVFrame *frame = to_gpu(noise_frame("nv12", 24, 16, 5));
    const size_t mark = resource_mark();
    CHECK_REFUSED("banner", to_gpu(noise_frame("yuv444p", 8, 6, 5)), "its 8x6 yuv444p input");
    CHECK_REFUSED("banner=failure=process", frame, "failed on a frame");
    CHECK_REFUSED("banner=failure=format", frame, "output format -5");
    CHECK_REFUSED("banner=rows=20000", frame, "24x20000 is out of range");
    CHECK_REFUSED("banner=colour=1", frame, "colour");
    release_since(mark);
    CHECK_EQUAL(configured, 4);
    CHECK_EQUAL(closed, 4);
}

TEST(bad_types_are_refused)
{
    register_banner();
    static const struct {
        CuvfFilterType type;
        int error;
        const char *message;
    } cases[] = {
        {{0, "a", .process = process}, EINVAL, "struct_size"},
        {{sizeof(CuvfFilterType), NULL, .process = process}, EINVAL, "letters, digits"},
        {{sizeof(CuvfFilterType), "a,b", .process = process}, EINVAL, "letters, digits"},
        {{sizeof(CuvfFilterType), "a"}, EINVAL, "needs a process callback"},
        {{sizeof(CuvfFilterType), "a", .options = options, .process = process}, EINVAL, "set state_size"},
        {{sizeof(CuvfFilterType), "scale", .process = process}, EEXIST, "name is taken"},
        {{sizeof(CuvfFilterType), "scale_cuvf", .process = process}, EEXIST, "name is taken"},
        {{sizeof(CuvfFilterType), "banner", .process = process}, EEXIST, "name is taken"},
    };
    EACH(bad, cases) {
        trying("%s", bad->message);
        clear_log();
        CHECK_EQUAL(cuvf_filter_register(&bad->type), AVERROR(bad->error));
        CHECK(logged(bad->message));
    }
    CHECK(!avfilter_get_by_name("a"));
}
