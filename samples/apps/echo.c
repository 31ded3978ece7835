/* A library with one filter, `echo`, for the stock ffmpeg. The left half of each picture runs some frames behind.
 *
 *     cc -shared -fPIC echo.c -o echo.so $(pkg-config --cflags cuvf ffnvcodec) $(pkg-config --libs libavutil) -ldl
 *     cuvf --load echo.so ffmpeg -i in.mkv -vf scale_cuvf=format=nv12,echo=delay=10,hwdownload_cuvf out.mkv
 *
 * It queues plain copies, so that it builds with no CUDA toolkit. A kernel is launched on the stream in the same way.
 */
#include <ffnvcodec/dynlink_loader.h>

#include <cuvf.h>
#include <libavutil/frame.h>
#include <libavutil/opt.h>

typedef struct Echo {
    int delay;
    void *log;
    CudaFunctions *cuda;
} Echo;

static const AVOption options[] = {
    {.name = "delay",
     .help = "frames by which the left half runs behind",
     .offset = offsetof(Echo, delay),
     .type = AV_OPT_TYPE_INT,
     .default_val.i64 = 5,
     .max = 128},
    {0},
};

static int init(void *state, CuvfSetup *setup)
{
    Echo *echo = state;
    echo->log = setup->log;
    setup->earlier = echo->delay;
    return 0;
}

static int configure(void *state, const CuvfShape *input, CuvfShape *output)
{
    Echo *echo = state;
    (void)output; /* the same as the input */
    if (input->format != AV_PIX_FMT_NV12 || input->width % 4 || input->height % 2) {
        av_log(echo->log, AV_LOG_ERROR, "This takes nv12 in blocks of 4x2: put scale_cuvf=format=nv12 before it.\n");
        return AVERROR(EINVAL);
    }
    return echo->cuda || cuda_load_functions(&echo->cuda, NULL) >= 0 ? 0 : AVERROR_EXTERNAL;
}

static int copy_half(const Echo *echo, const CuvfTurn *turn, const AVFrame *from, int left)
{
    const AVFrame *to = turn->output;
    for (int plane = 0; plane < 2; plane++) {
        const CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                    .srcDevice = (CUdeviceptr)from->data[plane] + left,
                                    .srcPitch = from->linesize[plane],
                                    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                    .dstDevice = (CUdeviceptr)to->data[plane] + left,
                                    .dstPitch = to->linesize[plane],
                                    .WidthInBytes = to->width / 2,
                                    .Height = to->height >> plane};
        if (echo->cuda->cuMemcpy2DAsync(&copy, turn->stream))
            return AVERROR_EXTERNAL;
    }
    return 0;
}

static int process_turn(void *state, CuvfTurn *turn)
{
    const Echo *echo = state;
    const AVFrame *const *frames = turn->frames[0];
    /* At the start there are fewer earlier frames. */
    int age = echo->delay;
    while (!frames[-age])
        age--;
    const int status = copy_half(echo, turn, frames[-age], 0);
    return status < 0 ? status : copy_half(echo, turn, frames[0], frames[0]->width / 2);
}

static void close_echo(void *state)
{
    cuda_free_functions(&((Echo *)state)->cuda);
}

static const CuvfFilterType echo_filter = {.struct_size = sizeof(CuvfFilterType),
                                           .name = "echo",
                                           .description = "Let the left half of the picture run behind.",
                                           .state_size = sizeof(Echo),
                                           .options = options,
                                           .flags = CUVF_FILTER_TAKES_ENABLE,
                                           .init = init,
                                           .configure = configure,
                                           .process_turn = process_turn,
                                           .close = close_echo};

CUVF_FILTER_LIBRARY(&echo_filter);
