/* idet_cuvf: tells interlaced frames from progressive ones, and flags them. */
#include <string.h>

#include <libavutil/avstring.h>

#include "engine/fields/tally.h"
#include "engine/loop.h"
#include "engine/options.h"

#define REMEMBERED 4        /* verdicts */
#define ONE_FRAME (1 << 20) /* in the counts that fade */

typedef enum Scan { TOP_FIRST, BOTTOM_FIRST, PROGRESSIVE, UNDETERMINED } Scan;
enum { NEITHER, TOP, BOTTOM };
enum { REPEATED, SINGLE, MULTIPLE, QUESTION_COUNT };
#define MAX_ANSWERS 4

static const struct {
    const char *key, *heading;
    const char *answers[MAX_ANSWERS], *labels[MAX_ANSWERS];
} questions[QUESTION_COUNT] = {
    {"repeated", "Repeated Fields", {"neither", "top", "bottom"}, {"Neither", "Top", "Bottom"}},
    {"single",
     "Single frame detection",
     {"tff", "bff", "progressive", "undetermined"},
     {"TFF", "BFF", "Progressive", "Undetermined"}},
    {"multiple",
     "Multi frame detection",
     {"tff", "bff", "progressive", "undetermined"},
     {"TFF", "BFF", "Progressive", "Undetermined"}},
};

typedef struct Detector {
    FieldFilter base;
    float interlaced_ratio, progressive_ratio, repeat_ratio, half_life;
    int frames_to_check;

    Scan recent[REMEMBERED], settled; /* the latest first */
    int64_t totals[QUESTION_COUNT][MAX_ANSWERS], fading[QUESTION_COUNT][MAX_ANSWERS];
    bool measures[MAX_ASYNC_DEPTH]; /* for each turn in flight */
    bool has_begun, has_checked;
    int accuracy; /* of the flags: the frames that bore them out, less those that did not */
} Detector;

#define STATE Detector
#define OPTION_FLOAT(name, field, value, highest, help) \
    OPTION(FLOAT, name, field, help, .default_val.dbl = (value), .min = -1, .max = (highest))
static const AVOption options[] = {
    OPTION_FLOAT("intl_thres", interlaced_ratio, 1.04, FLT_MAX, "how much better one field order must fit"),
    OPTION_FLOAT("prog_thres", progressive_ratio, 1.5, FLT_MAX, "how much better a frame's own fields must fit"),
    OPTION_FLOAT("rep_thres", repeat_ratio, 3, FLT_MAX, "how much less a repeated field must change"),
    OPTION_FLOAT("half_life", half_life, 0, INT_MAX, "frames after which one counts half; 0 for never"),
    OPTION_INT("analyze_interlaced_flag", frames_to_check, 0, 0, INT_MAX,
               "frames from which to judge the interlaced flag"),
    COMMON_OPTIONS,
};

static int init(Filter *filter)
{
    Detector *self = (Detector *)filter;
    self->base.gpu.earlier = self->base.gpu.later = 1;
    self->settled = UNDETERMINED;
    for (int i = 0; i < REMEMBERED; i++)
        self->recent[i] = UNDETERMINED;
    return 0;
}

/* While the flags are on trial, each verdict decides whether the next frame is measured. */
static bool may_send_ahead(const Filter *filter)
{
    return filter->unread >= FLAGS_UNREAD && !((const Detector *)filter)->frames_to_check;
}

static int process(Filter *filter, Turn *turn)
{
    Detector *self = (Detector *)filter;
    const AVFrame *frame = turn->inputs[0];
    /* A rescued frame may lie past the end of the job, so it is not counted. */
    const bool measures =
        !self->has_checked && !turn->rescued && (!self->frames_to_check || frame_is_interlaced(frame));
    self->measures[turn->serial % MAX_ASYNC_DEPTH] = measures;
    AVFrame *output;
    int status = turn_pass_on(turn, 0, &output);
    if (status < 0 || !measures)
        return status;
    const AVFrame *const frames[] = {turn_nearest(turn, -self->has_begun)->inputs[0], frame,
                                     turn_nearest(turn, 1)->inputs[0]};
    self->has_begun = true;
    Tallying tallying;
    status = tally_begin(&tallying, turn, NULL);
    return tally_end(&tallying, status < 0 ? status : tally_field_sums(&tallying, frames));
}

static bool exceeds(const Tally *tally, enum FieldSum sum, float ratio, enum FieldSum other)
{
    return (float)tally->sums[sum] > ratio * (float)tally->sums[other];
}

static Scan scan_of(const Detector *self, const Tally *tally)
{
    if (exceeds(tally, STRAY_IF_BOTTOM_FIRST, self->interlaced_ratio, STRAY_IF_TOP_FIRST))
        return TOP_FIRST;
    if (exceeds(tally, STRAY_IF_TOP_FIRST, self->interlaced_ratio, STRAY_IF_BOTTOM_FIRST))
        return BOTTOM_FIRST;
    return exceeds(tally, STRAY_IF_TOP_FIRST, self->progressive_ratio, STRAY_WITHIN_FRAME) ? PROGRESSIVE : UNDETERMINED;
}

/* Recent frames must not disagree. The first verdict settles it, and it takes three to overturn that. */
static Scan settle(Detector *self, Scan scan)
{
    memmove(self->recent + 1, self->recent, sizeof(self->recent) - sizeof(scan));
    self->recent[0] = scan;
    int votes[MAX_ANSWERS] = {0};
    for (int i = 0; i < REMEMBERED; i++)
        votes[self->recent[i]]++;
    for (Scan each = TOP_FIRST; each < UNDETERMINED; each++) {
        if (votes[each] + votes[UNDETERMINED] == REMEMBERED && votes[each] >= (self->settled == UNDETERMINED ? 1 : 3))
            self->settled = each;
    }
    return self->settled;
}

static int set_entry(AVFrame *frame, int question, const char *name, const char *value)
{
    char key[64];
    snprintf(key, sizeof(key), "lavfi.idet.%s.%s", questions[question].key, name);
    return av_dict_set(&frame->metadata, key, value, AV_DICT_MATCH_CASE);
}

static int count_answer(Detector *self, AVFrame *frame, int question, int answer)
{
    const int64_t kept = self->half_life > 0 ? lrint(ONE_FRAME * exp2(-1.0 / self->half_life)) : ONE_FRAME;
    self->totals[question][answer]++;
    int status = set_entry(frame, question, "current_frame", questions[question].answers[answer]);
    for (int i = 0; status >= 0 && i < MAX_ANSWERS && questions[question].answers[i]; i++) {
        int64_t *count = &self->fading[question][i];
        *count = av_rescale(*count, kept, ONE_FRAME) + (i == answer ? ONE_FRAME : 0);
        const int64_t hundredths = av_rescale(*count, 100, ONE_FRAME);
        char value[32];
        snprintf(value, sizeof(value), "%" PRId64 ".%02d", hundredths / 100, (int)(hundredths % 100));
        status = set_entry(frame, question, questions[question].answers[i], value);
    }
    return status;
}

static void check_flag(Detector *self)
{
    if (self->settled != UNDETERMINED) {
        self->accuracy += self->settled == PROGRESSIVE ? -1 : 1;
        self->frames_to_check--;
    }
    self->has_checked = self->frames_to_check == 1;
    if (self->has_checked)
        av_log(self->base.gpu.filter.log, AV_LOG_INFO, "Final flag accuracy %d\n", self->accuracy);
}

static int report(Detector *self, const Tally *tally, AVFrame *frame)
{
    const Scan scan = scan_of(self, tally);
    const int repeated = exceeds(tally, BOTTOM_CHANGE, self->repeat_ratio, TOP_CHANGE)   ? TOP
                         : exceeds(tally, TOP_CHANGE, self->repeat_ratio, BOTTOM_CHANGE) ? BOTTOM
                                                                                         : NEITHER;
    const int answers[QUESTION_COUNT] = {repeated, scan, settle(self, scan)};
    av_log(self->base.gpu.filter.log, AV_LOG_DEBUG, "Repeated Field:%12s, Single frame:%12s, Multi frame:%12s\n",
           questions[REPEATED].answers[repeated], questions[SINGLE].answers[scan],
           questions[MULTIPLE].answers[self->settled]);
    int status = 0;
    for (int i = 0; status >= 0 && i < QUESTION_COUNT; i++)
        status = count_answer(self, frame, i, answers[i]);
    return status;
}

static int collect(Filter *filter, Turn *turn)
{
    Detector *self = (Detector *)filter;
    AVFrame *frame = turn->outputs[0];
    const bool is_measured = self->measures[turn->serial % MAX_ASYNC_DEPTH];
    const int status = is_measured ? report(self, tally_of(turn), frame) : 0;
    if (status < 0)
        return status;

    /* While the flags are on trial, a frame is interlaced only if it is seen to be. */
    const bool is_judged = is_measured || (turn->rescued && !self->frames_to_check);
    if (is_judged && self->settled < PROGRESSIVE)
        frame_set_fields(frame, true, self->settled == TOP_FIRST);
    else if (is_judged ? self->settled == PROGRESSIVE || self->frames_to_check
                       : self->has_checked && self->accuracy < 0)
        frame_set_fields(frame, false, frame_is_top_first(frame));
    if (is_measured && self->frames_to_check)
        check_flag(self);
    return 0;
}

static void uninit(Filter *filter)
{
    Detector *self = (Detector *)filter;
    loop_collect_rest(&self->base.gpu);
    for (int question = 0; self->base.gpu.pool && question < QUESTION_COUNT; question++) {
        char line[256] = "";
        for (int i = 0; i < MAX_ANSWERS && questions[question].labels[i]; i++)
            av_strlcatf(line, sizeof(line), " %s:%6" PRId64, questions[question].labels[i], self->totals[question][i]);
        av_log(filter->log, AV_LOG_INFO, "%s:%s\n", questions[question].heading, line);
    }
    field_filter_uninit(filter);
}

const GpuFilterType idet_filter = {
    GPU_FILTER("idet_cuvf", "Detect interlacing and its field order.", options, FILTER_RUN_FOR_SCORES),
    FIELD_FILTER,
    .init = init,
    .uninit = uninit,
    .process = process,
    .collect = collect,
    .may_send_ahead = may_send_ahead,
};

const Twin idet_twin = {"idet", &idet_filter.type};
