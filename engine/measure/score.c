#include "score.h"

#include <errno.h>
#include <string.h>

#include "written_files.h"

/* Scaling the original would hide what the encode has lost. */
int check_same_size(const Filter *filter, const Video videos[2], bool original_is_first)
{
    if (videos[0].width == videos[1].width && videos[0].height == videos[1].height)
        return 0;
    const Video *original = &videos[!original_is_first];
    return FILTER_ERROR(
        filter,
        "The inputs must be the same size, but are %dx%d and %dx%d: add scale_cuvf=%d:%d to the %s, the encode.",
        videos[0].width, videos[0].height, videos[1].width, videos[1].height, original->width, original->height,
        original_is_first ? "second" : "first");
}

bool warn_if_nothing_scored(const GpuFilter *gpu, int64_t frames)
{
    if (frames || gpu->failure < 0 || !(gpu->timeline.is_over || gpu->finished))
        return false;
    av_log(gpu->filter.log, AV_LOG_WARNING,
           "No frames were scored. Check that both inputs have frames at the same times, after any -ss or trim.\n");
    return true;
}

static int stats_error(const Score *score, const char *action)
{
    const int status = AVERROR(errno ? errno : EIO);
    av_log(score->meter.gpu.filter.log, AV_LOG_ERROR, "Could not %s stats file %s: %s\n", action, score->stats_path,
           av_err2str(status));
    return status;
}

int score_process(Filter *filter, Turn *turn)
{
    if (turn->inputs[1]) {
        const Video videos[] = {video_of_frame(turn->inputs[0]), video_of_frame(turn->inputs[1])};
        if (check_same_size(filter, videos, ((Score *)filter)->original_is_first) < 0)
            return AVERROR(EINVAL);
    }
    return meter_process(filter, turn);
}

/* The file is opened only now, so that a graph which is refused, or made for a trial, does not empty it. */
int score_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Score *score = (Score *)filter;
    (void)output;
    const Video videos[] = {input_video(&inputs[0]), input_video(&inputs[1])};
    const int status = check_same_size(filter, videos, score->original_is_first);
    if (status < 0)
        return status;

    const AVRational first = inputs[0].time_base;
    const AVRational second = inputs[1].time_base;
    if (av_cmp_q(first, second))
        av_log(filter->log, AV_LOG_WARNING,
               "not matching timebases found between first input: %d/%d and second input %d/%d, results may be "
               "incorrect!\n",
               first.num, first.den, second.num, second.den);
    if (!score->stats_path || score->stats)
        return 0;
    warn_if_replacing(filter, score->stats_path);
    score->stats = strcmp(score->stats_path, "-") ? fopen(score->stats_path, "we") : stdout;
    return score->stats ? 0 : stats_error(score, "open");
}

void score_add(Score *score, const Measurement *measurement, double values[SCORE_MAX_VALUES])
{
    const Layout *layout = &measurement->layout;
    const Video *video = &measurement->video;
    score->names = video_matrix(video) == AVCOL_SPC_RGB ? "rgba" : "yuva";
    score->count = layout->has_chroma ? 3 + (layout->has_alpha && measurement->reduction.components >> ALPHA) : 1;

    double weighted = 0;
    double whole_area = 0;
    for (int i = 0; i < score->count; i++) {
        const bool chroma = i == 1 || i == 2;
        const double area = (double)AV_CEIL_RSHIFT(video->width, chroma * layout->chroma_shift_x) *
                            AV_CEIL_RSHIFT(video->height, chroma * layout->chroma_shift_y);
        const Total total = reduction_total_of(&measurement->reduction, i);
        values[i] = total.sum / total.terms;
        score->sums[i] += values[i];
        weighted += values[i] * area;
        whole_area += area;
    }
    values[score->count] = weighted / whole_area;
    score->overall += values[score->count];
    score->frames++;
}

/* A failure at closing could no longer fail the job, so each line is written at once. */
int score_end_line(Score *score)
{
    fputc('\n', score->stats);
    return fflush(score->stats) || ferror(score->stats) ? stats_error(score, "write") : 0;
}

void score_close(Score *score)
{
    warn_if_nothing_scored(&score->meter.gpu, score->frames);
    if (score->frames && score->stats && score->stats != stdout)
        remember_written(score->stats_path);
    if (score->stats && score->stats != stdout && fclose(score->stats) && score->meter.gpu.failure >= 0)
        stats_error(score, "write");
}
