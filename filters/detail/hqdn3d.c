/* hqdn3d_cuvf: denoises by smoothing small differences along rows, down columns and through time. */
#include "engine/detail/recursion.h"
#include "engine/gpu_filter.h"
#include "engine/options.h"

enum { LUMA, CHROMA };

typedef struct Hqdn3d {
    GpuFilter gpu;
    Strengths strengths;
    Recursion recursion;
} Hqdn3d;

#define STATE Hqdn3d
#define STRENGTH_OPTION(name, field, help) OPTION_DOUBLE(name, strengths.field, 0, 0, DBL_MAX, help, RUNTIME)
static const AVOption options[] = {
    STRENGTH_OPTION("luma_spatial", spatial[LUMA], "luma's strength within a frame; 0 takes 4"),
    STRENGTH_OPTION("chroma_spatial", spatial[CHROMA], "chroma's strength within a frame; 0 follows luma's"),
    STRENGTH_OPTION("luma_tmp", temporal[LUMA], "luma's strength through time; 0 follows luma_spatial"),
    STRENGTH_OPTION("chroma_tmp", temporal[CHROMA], "chroma's strength through time; 0 follows the others"),
    COMMON_OPTIONS,
};

static void fall_back(double *strength, double otherwise)
{
    *strength = *strength != 0 ? *strength : otherwise;
}

/* This is done only once, so a command changes one strength, and can turn it off. */
static int init(Filter *filter)
{
    double *spatial = ((Hqdn3d *)filter)->strengths.spatial;
    double *temporal = ((Hqdn3d *)filter)->strengths.temporal;
    fall_back(&spatial[LUMA], 4);
    fall_back(&spatial[CHROMA], 0.75 * spatial[LUMA]);
    fall_back(&temporal[LUMA], 1.5 * spatial[LUMA]);
    fall_back(&temporal[CHROMA], temporal[LUMA] * spatial[CHROMA] / spatial[LUMA]);
    return 0;
}

static void uninit(Filter *filter)
{
    Hqdn3d *hqdn3d = (Hqdn3d *)filter;
    recursion_free(&hqdn3d->recursion, &hqdn3d->gpu.stream);
}

static int process(Filter *filter, Turn *turn)
{
    Hqdn3d *hqdn3d = (Hqdn3d *)filter;
    const AVFrame *input = turn->inputs[0];
    const Video video = video_of_frame(input);
    AVFrame *output;
    const int status = turn_new_output(turn, input, &video, &output);
    if (status < 0)
        return status;
    const RecursionFrame frame = {gpu_picture_of(input),  gpu_picture_of(output),
                                  hqdn3d->strengths,      .is_rgb = video_matrix(&video) == AVCOL_SPC_RGB,
                                  .starts = !turn->place, .is_hidden = turn->disabled};
    return recursion_run(&hqdn3d->recursion, &hqdn3d->gpu.stream, &frame);
}

const GpuFilterType hqdn3d_filter = {
    GPU_FILTER("hqdn3d_cuvf", "Denoise in space and time on the GPU.", options, FILTER_TIMELINE),
    .needs = OUTPUT_LIKE_INPUT | TIDY_FRAMES, .init = init, .uninit = uninit, .process = process};

const Twin hqdn3d_twin = {"hqdn3d", &hqdn3d_filter.type, FOLLOWS_SIZE};
