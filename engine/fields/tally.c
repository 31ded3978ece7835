#include "tally.h"

#include "field_work.h"

DECLARE_GPU_KERNEL(field_sums);
DECLARE_GPU_KERNEL(field_fit);
DECLARE_GPU_KERNEL(cell_differences);
DECLARE_GPU_KERNEL(combing);
DECLARE_GPU_KERNEL(cell_peak);

int tally_begin(Tallying *tallying, Turn *turn, const int block[2])
{
    FieldFilter *self = (FieldFilter *)turn->gpu;
    GpuStream *stream = &self->gpu.stream;
    *tallying = (Tallying){turn, measured_video(turn->inputs[0], true)};
    TallyParams *params = &tallying->params;
    if (block) {
        params->cell_shift_x = av_log2(block[0] / 2);
        params->cell_shift_y = av_log2(block[1] / 2);
        params->cells_across = blocks_for(tallying->video.width, block[0] / 2);
        params->cells_down = blocks_for(tallying->video.height, block[1] / 2);
    }
    const size_t size = sizeof(Tally) + (size_t)params->cells_across * params->cells_down * sizeof(uint64_t);
    int status = turn_measure(turn);
    if (status < 0 || (status = gpu_buffer_reserve(stream, &self->tally, size)) < 0)
        return status;
    params->tally = self->tally.address;
    return gpu_clear(stream, params->tally, size);
}

static int launch(Tallying *tallying, const GpuKernel *kernel, const AVFrame *const *frames, int count,
                  FieldTiling tiling)
{
    FieldFilter *self = (FieldFilter *)tallying->turn->gpu;
    FieldWork work = {tallying->video};
    const int status = field_work_read(self, &work, frames, count);
    if (status < 0)
        return status;
    GpuGrid grid = field_work_describe(&work, tiling, &tallying->params.planes);
    /* That kernel reads chroma from the blocks of luma. */
    if (kernel == &GPU_KERNEL(combing))
        grid.blocks_y = FFMIN(grid.blocks_y, tallying->params.planes.at[1].first_block_row);
    return gpu_launch(&self->gpu.stream, kernel, grid, &tallying->params);
}

int tally_field_sums(Tallying *tallying, const AVFrame *const frames[3])
{
    return launch(tallying, &GPU_KERNEL(field_sums), frames, 3, (FieldTiling){4, 0, SUMS_ROWS});
}

int tally_fit(Tallying *tallying, const AVFrame *const frames[3], bool with_chroma)
{
    return launch(tallying, &GPU_KERNEL(field_fit), frames, 3,
                  (FieldTiling){with_chroma ? 3 : 1, FIELD_THREADS_X - 2 * FIT_MARGIN, 2 * FIT_ROWS});
}

int tally_differences(Tallying *tallying, const AVFrame *const frames[2], bool with_chroma)
{
    return launch(tallying, &GPU_KERNEL(cell_differences), frames, 2,
                  (FieldTiling){with_chroma ? 3 : 1, 0, DIFFERENCE_ROWS});
}

int tally_combing(Tallying *tallying, const AVFrame *const frames[2], bool with_chroma)
{
    return launch(tallying, &GPU_KERNEL(combing), frames, 2,
                  (FieldTiling){with_chroma ? 3 : 1, FIELD_THREADS_X, COMBING_ROWS});
}

int tally_end(Tallying *tallying, int status)
{
    GpuStream *stream = &tallying->turn->gpu->stream;
    const TallyParams *params = &tallying->params;
    const GpuGrid grid = {blocks_for(params->cells_across, FIELD_THREADS_X),
                          blocks_for(params->cells_down, FIELD_THREADS_Y * PEAK_ROWS), FIELD_THREADS_X,
                          FIELD_THREADS_Y};
    if (status >= 0 && params->cells_across)
        status = gpu_launch(stream, &GPU_KERNEL(cell_peak), grid, params);
    return status < 0 ? status : gpu_readback_copy(stream, &tallying->turn->results, params->tally, sizeof(Tally));
}

typedef struct Scores {
    int64_t low, high;
    bool second_is_lower;
} Scores;

static Scores scores_of(const Tally *tally, enum Misfit kind, float divisor)
{
    const int64_t first = (int64_t)((float)tally->sums[kind] / divisor + 0.5F);
    const int64_t second = (int64_t)((float)tally->sums[MISFIT_COUNT + kind] / divisor + 0.5F);
    return (Scores){FFMIN(first, second), FFMAX(first, second), second < first};
}

static float ratio(int64_t a, int64_t b)
{
    return (float)a / (float)FFMAX(b, 1);
}

/* The misfit in motion decides if it is clear, and the larger it is, the smaller the lead that it needs. */
bool second_fits_better(const Tally *tally)
{
    static const struct {
        int least, parts; /* the lead is one part in so many */
    } leads[] = {{500, 1}, {1000, 2}, {2000, 4}};
    const Scores thin = scores_of(tally, MISFIT_IN_THIN_MOTION, 1);
    const bool takes_thin =
        scores_of(tally, MISFIT_IN_MOTION, 1).high < 500 && thin.high >= 500 && thin.high > 3 * thin.low;
    /* The sums are of six samples each. */
    const Scores moving = scores_of(tally, takes_thin ? MISFIT_IN_THIN_MOTION : MISFIT_IN_MOTION, 6);
    const Scores all = scores_of(tally, MISFIT_ANYWHERE, 6);

    bool is_clear = (moving.high >= 4000 && ratio(moving.high, moving.low) > ratio(all.high, all.low)) ||
                    (moving.high > 150 && moving.high > 2 * moving.low && ratio(moving.high, all.high) > 0.005);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(leads); i++)
        is_clear |= moving.high >= leads[i].least && (moving.high - moving.low) * leads[i].parts > moving.low;
    return (is_clear ? moving : all).second_is_lower;
}

int tally_check_block(const Filter *filter, const int block[2])
{
    if (block[0] & (block[0] - 1) || block[1] & (block[1] - 1))
        return FILTER_ERROR(filter, "blockx and blocky must be powers of two, such as 16, and are %d and %d.", block[0],
                            block[1]);
    return 0;
}

int64_t tally_threshold(const Turn *turn, int64_t area, double percent)
{
    Layout layout;
    layout_of(measured_video(turn->inputs[0], true).format, &layout);
    return (int64_t)((double)(((1 << layout.depth) - 1) * area) * percent / 100);
}
