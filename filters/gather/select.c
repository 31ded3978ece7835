/* select_cuvf: passes on the frames that an expression chooses, which may ask how much the scene has changed. */
#include <stdlib.h>
#include <string.h>

#include "engine/expression.h"
#include "engine/measure/meter.h"
#include "engine/measure/report.h"
#include "engine/measure/scene_change.h"
#include "plugin/quirks.h"

#define MAX_OUTPUTS 1024
#define DROPPED (-1)
enum { PROGRESSIVE, TOP_FIRST, BOTTOM_FIRST };

typedef struct Moment {
    double n, pts, t;
} Moment;

typedef struct SelectVariables {
    Variables common;
    Moment start, previous, selected;
    double selected_count, picture_type, interlacing, key, position, view, scene, in_segment;
    double numbers[AV_PICTURE_TYPE_BI + 1], type_s, unknown;
} SelectVariables;

typedef struct Select {
    Meter meter;
    char *text;
    int output_count;

    Expression expression;
    bool scores;
    double difference; /* between the last two frames, in 8-bit levels */
    SelectVariables values;
} Select;

#define STATE Select
static const AVOption options[] = {
    OPTION_STRING("expr", text, "1", "expression that is 0 for a frame to drop"),
    OPTION_STRING("e", text, "1", "expression that is 0 for a frame to drop"),
    OPTION_INT("outputs", output_count, 1, 1, MAX_OUTPUTS, "number of outputs"),
    OPTION_INT("n", output_count, 1, 1, MAX_OUTPUTS, "number of outputs"),
    METER_OPTIONS,
};

#define OWN(name, field) OWN_VARIABLE(name, SelectVariables, field)
#define TIMES(prefix, moment) OWN(prefix "_pts", moment.pts), OWN(prefix "_t", moment.t)
#define TYPE(name, field) OWN(name, field), OWN("PICT_TYPE_" name, field)
// clang-format off
static const VariableName names[] = {
    TIME_VARIABLES, VARIABLE("pts", pts), VARIABLE("TB", tb), SIZE_VARIABLES("iw", "ih", in), OWN("scene", scene),
    TIMES("start", start), TIMES("prev", previous), TIMES("prev_selected", selected), OWN("prev_selected_n", selected.n),
    OWN("selected_n", selected_count), OWN("key", key), OWN("pos", position), OWN("view", view),
    OWN("concatdec_select", in_segment), OWN("pict_type", picture_type), TYPE("S", type_s),
    TYPE("I", numbers[AV_PICTURE_TYPE_I]), TYPE("P", numbers[AV_PICTURE_TYPE_P]), TYPE("B", numbers[AV_PICTURE_TYPE_B]),
    TYPE("SI", numbers[AV_PICTURE_TYPE_SI]), TYPE("SP", numbers[AV_PICTURE_TYPE_SP]),
    TYPE("BI", numbers[AV_PICTURE_TYPE_BI]), OWN("interlace_type", interlacing), OWN("PROGRESSIVE", numbers[PROGRESSIVE]),
    OWN("TOPFIRST", numbers[TOP_FIRST]), OWN("BOTTOMFIRST", numbers[BOTTOM_FIRST]),
    OWN("consumed_samples_n", unknown), OWN("samples_n", unknown), OWN("sample_rate", unknown), {0}};
// clang-format on

static int init(Filter *filter)
{
    Select *self = (Select *)filter;
    SelectVariables *values = &self->values;
    values->start = values->previous = values->selected = (Moment){NAN, NAN, NAN};
    values->scene = values->unknown = NAN;
    for (size_t i = 0; i < FF_ARRAY_ELEMS(values->numbers); i++)
        values->numbers[i] = (double)i;
    /* The stock filter never sets this one. */
    values->type_s = filter->as_stock ? 0 : AV_PICTURE_TYPE_S;
    if (filter->as_stock && STOCK_STARTS_WITH_A_SELECTION)
        values->selected.n = 0;
    const int status = expression_parse(filter, &self->expression, "expr", self->text, names);
    self->scores = status >= 0 && expression_uses(&self->expression, "scene");
    return status < 0 ? status : filter_add_outputs(filter, self->output_count);
}

static int plan(Meter *meter, Measurement *measurement)
{
    return ((Select *)meter)->scores ? scene_change_plan(meter, measurement) : 0;
}

static int score_scene(Select *self, const Measurement *measurement)
{
    self->values.scene = 0;
    if (measurement->other) {
        const Total error = reduction_total(&measurement->reduction);
        const double difference = ldexp(error.sum / error.terms, 8 - measurement->layout.depth);
        self->values.scene = fminf((float)(scene_change_score(difference, &self->difference) / 100), 1);
    }
    return set_number(measurement->frame, "lavfi.scene_score", self->values.scene, 6);
}

/* -1 within the part of a file that the concat demuxer was asked for, 0 outside it, and NaN for any other input. */
static double in_segment(const AVFrame *frame, AVRational time_base)
{
    const AVDictionaryEntry *start = av_dict_get(frame->metadata, "lavf.concatdec.start_time", NULL, 0);
    const AVDictionaryEntry *length = av_dict_get(frame->metadata, "lavf.concatdec.duration", NULL, 0);
    if (!start)
        return NAN;
    const int64_t into =
        av_sat_sub64(av_rescale_q(frame->pts, time_base, AV_TIME_BASE_Q), strtoll(start->value, NULL, 10));
    return -(into >= 0 && (!length || into < strtoll(length->value, NULL, 10)));
}

static void describe(SelectVariables *values, const Turn *turn, const AVFrame *frame)
{
    variables_set_time(&values->common, turn->number, frame->pts, &turn->gpu->link);
    values->common.in[0] = frame->width;
    values->common.in[1] = frame->height;
    values->picture_type = frame->pict_type;
    values->interlacing = !frame_is_interlaced(frame) ? PROGRESSIVE
                          : frame_is_top_first(frame) ? TOP_FIRST
                                                      : BOTTOM_FIRST;
    values->key = frame_is_key(frame);
    values->position = frame_position(frame);
    values->view = frame_view(frame);
    values->in_segment = in_segment(frame, turn->gpu->link.time_base);
}

/* Results up to 1 name the first output, those up to 2 the second, and so on. */
static int output_for(double result, int output_count)
{
    if (result == 0)
        return DROPPED;
    return result > 0 ? (int)av_clipd(ceilf((float)result), 1, output_count) - 1 : 0;
}

static int report(Meter *meter, Measurement *measurement)
{
    Select *self = (Select *)meter;
    SelectVariables *values = &self->values;
    const int status = self->scores ? score_scene(self, measurement) : 0;
    describe(values, measurement->turn, measurement->frame);
    const Moment now = {values->common.n, values->common.pts, values->common.t};
    if (isnan(values->start.pts))
        values->start = now;
    const double result = expression_value(&self->expression, &values->common);
    const int output = output_for(result, self->output_count);
    av_log(meter->gpu.filter.log, AV_LOG_DEBUG,
           "n:%f pts:%f t:%f key:%d interlace_type:%c pict_type:%c scene:%f -> select:%f select_out:%d\n", now.n,
           now.pts, now.t, (int)values->key, "PTB"[(int)values->interlacing],
           av_get_picture_type_char(measurement->frame->pict_type), values -> scene, result, output);
    measurement->unwanted = output == DROPPED;
    values->previous = now;
    if (output != DROPPED) {
        measurement->turn->destination = output;
        values->selected = now;
        values->selected_count++;
    }
    return status;
}

static void finish(Meter *meter)
{
    expression_free(&((Select *)meter)->expression);
}

const GpuFilterType select_filter = {
    GPU_FILTER("select_cuvf", "Choose frames by an expression.", options, FILTER_DYNAMIC_OUTPUTS),
    METER(.plan = plan, .report = report, .finish = finish),
    .init = init,
};

const Twin select_twin = {"select", &select_filter.type, FOLLOWS_SIZE};
