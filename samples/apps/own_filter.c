/* Adds a filter, `roll`, which scrolls the picture upwards and round, and transcodes with it.
 *
 *     own_filter in.mkv out.mp4 scale_cuvf=1280:-2:format=nv12,roll=speed=8
 *
 * It queues plain copies, so that it builds with no CUDA toolkit. A kernel is launched on the stream in the same way.
 */
#include <ffnvcodec/dynlink_loader.h>

#include <cuvf.h>
#include <libavutil/opt.h>

#include "encode.h"

typedef struct Roll {
    int speed;
    int offset; /* in chroma rows */
    CudaFunctions *cuda;
} Roll;

static const AVOption options[] = {
    {.name = "speed",
     .help = "pairs of rows for each frame",
     .offset = offsetof(Roll, speed),
     .type = AV_OPT_TYPE_INT,
     .default_val.i64 = 1,
     .max = 1000,
     .flags = AV_OPT_FLAG_RUNTIME_PARAM},
    {0},
};

static int configure(void *state, const CuvfShape *input, CuvfShape *output)
{
    Roll *roll = state;
    (void)output; /* the same as the input */
    if (input->format != AV_PIX_FMT_NV12 || input->width % 2 || input->height % 2) {
        av_log(NULL, AV_LOG_ERROR, "roll takes nv12 of an even size: put scale_cuvf=format=nv12 before it.\n");
        return AVERROR(EINVAL);
    }
    roll->offset = 0;
    return roll->cuda || cuda_load_functions(&roll->cuda, NULL) >= 0 ? 0 : AVERROR_EXTERNAL;
}

static int process(void *state, const AVFrame *input, AVFrame *output, CuvfStream stream)
{
    Roll *roll = state;
    for (int plane = 0; plane < 2; plane++) {
        const size_t rows = input->height >> plane;
        const size_t cut = (size_t)roll->offset * 2 >> plane;
        CUDA_MEMCPY2D up = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                            .srcDevice = (CUdeviceptr)input->data[plane],
                            .srcPitch = input->linesize[plane],
                            .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                            .dstDevice = (CUdeviceptr)output->data[plane],
                            .dstPitch = output->linesize[plane],
                            .WidthInBytes = input->width,
                            .Height = rows - cut};
        CUDA_MEMCPY2D round = up;
        up.srcDevice += cut * up.srcPitch;
        round.dstDevice += up.Height * up.dstPitch;
        round.Height = cut;
        if (roll->cuda->cuMemcpy2DAsync(&up, stream) || (cut && roll->cuda->cuMemcpy2DAsync(&round, stream)))
            return AVERROR_EXTERNAL;
    }
    roll->offset = (roll->offset + roll->speed) % (input->height / 2);
    return 0;
}

static void close_roll(void *state)
{
    cuda_free_functions(&((Roll *)state)->cuda);
}

static const CuvfFilterType roll_filter = {.struct_size = sizeof(CuvfFilterType),
                                           .name = "roll",
                                           .description = "Scroll the picture upwards and round.",
                                           .state_size = sizeof(Roll),
                                           .options = options,
                                           .configure = configure,
                                           .process = process,
                                           .close = close_roll};

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5) {
        fprintf(stderr, "usage: own_filter INPUT OUTPUT FILTERS [ENCODER]\n");
        return 2;
    }
    Source source = {0};
    int status = cuvf_filter_register(&roll_filter);
    if (status >= 0 && (status = source_open(&source, argv[1], argv[3])) >= 0)
        status = encode_all(&source, argv[2], argc == 5 ? argv[4] : "h264_nvenc");
    source_close(&source);
    return exit_status(status);
}
