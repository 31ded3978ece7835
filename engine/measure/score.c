#include "score.h"

#include <errno.h>
#include <string.h>

#include "plugin/frame_fields.h"

static int check_sizes(const Score *score, const Video *main, const Video *reference)
{
    if (main->width == reference->width && main->height == reference->height)
        return 0;
    return FILTER_ERROR(
        score, "The inputs must be the same size, but are %dx%d and %dx%d: add scale_cuvf=%d:%d to the second.",
        main->width, main->height, reference->width, reference->height, main->width, main->height);
}

static int stats_error(const Score *score, const char *action)
{
    const int status = AVERROR(errno ? errno : EIO);
    av_log(score->meter.gpu.filter.log, AV_LOG_ERROR, "Could not %s stats file %s: %s\n", action, score->stats_path,
           av_err2str(status));
    return status;
}

static int combine(void *state, const FrameSet *set, AVFrame **output)
{
    Score *score = state;
    const AVFrame *reference = set->frames[1];
    *output = NULL;
    if (reference) {
        const Video videos[] = {video_of_frame(set->frames[0]), video_of_frame(reference)};
        if (check_sizes(score, &videos[0], &videos[1]) < 0)
            return AVERROR(EINVAL);
    }
    AVFrame *frame;
    const int status = sync_take_first(&score->meter.sync, &frame);
    if (status < 0) {
        av_frame_free(&frame);
        return status;
    }
    frame_set_timing(frame, set->pts, set->duration);
    return meter_submit(&score->meter, frame, reference, !reference);
}

static int flush(void *state)
{
    return meter_flush(state);
}

/* The file is opened only now, so that a graph which is refused, or made for a trial, does not empty it. */
int score_configure(Filter *filter, const LinkInfo *inputs, LinkInfo *output)
{
    Score *score = (Score *)filter;
    SyncFilter *sync = &score->meter.sync;
    int status = sync_configure(sync, inputs, output, SYNC_TO_FIRST, combine);
    if (status < 0)
        return status;
    sync->flush = flush;
    const Video videos[] = {input_video(&inputs[0]), input_video(&inputs[1])};
    if ((status = check_sizes(score, &videos[0], &videos[1])) < 0 ||
        (status = gpu_filter_configure_in_place(&sync->gpu, inputs, output)) < 0)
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
    if (score->stats && score->stats != stdout && fclose(score->stats) && !score->meter.failure)
        stats_error(score, "write");
}
