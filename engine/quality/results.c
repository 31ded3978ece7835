#include "results.h"

#include <math.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "feature_table.h"

static void predict(const ChosenModel *chosen, FeatureSet *table)
{
    for (int64_t frame = 0; frame < table->frames; frame += table->interval) {
        double *row = table->rows + frame * table->columns;
        double values[MODEL_MAX_INPUTS];
        for (int i = 0; i < chosen->model.input_count; i++)
            values[i] = row[chosen->input_columns[i]];
        row[chosen->column] = model_predict(&chosen->model, values);
    }
}

static bool is_given(const Results *results, int column)
{
    for (int64_t frame = 0; frame < results->table->frames; frame += results->table->interval) {
        if (!isnan(results_at(results, frame, column)))
            return true;
    }
    return false;
}

static Metric metric_named(const char *name, const char *suffix)
{
    Metric metric = {0};
    av_strlcpy(metric.key, name, sizeof(metric.key));
    av_strlcat(metric.key, suffix, sizeof(metric.key));
    return metric;
}

/* A key is listed once. */
static void list(Results *results, Metric metric, int column)
{
    for (int i = 0; i < results->metric_count; i++) {
        if (!strcmp(results->metrics[i].key, metric.key))
            return;
    }
    metric.column = column;
    results->metrics[results->metric_count++] = metric;
}

static void list_scores(Results *results)
{
    const FeatureSet *table = results->table;
    for (const FeatureSlot *slot = table->slots; slot < table->slots + table->count; slot++) {
        const ScoreName *names = slot->feature->type->scores;
        for (int i = 0; names[i].name; i++) {
            if (is_given(results, slot->first_column + i))
                list(results, metric_named(names[i].key, names[i].is_plain ? "" : slot->suffix),
                     slot->first_column + i);
        }
    }
}

static void list_totals(Results *results, const FeatureSlot *slot)
{
    const FeatureType *type = slot->feature->type;
    double totals[FEATURE_MAX_SCORES];
    for (int i = 0; i < FEATURE_MAX_SCORES; i++)
        totals[i] = NAN;
    type->sum_up(slot->feature, totals);
    for (int i = 0; type->totals[i].name; i++) {
        Metric metric = metric_named(type->totals[i].key, slot->suffix);
        metric.total = totals[i];
        if (!isnan(metric.total))
            results->metrics[results->metric_count + results->total_count++] = metric;
    }
}

/* libvmaf lists scores in the order in which they become known, and a reader of CSV may count on that. */
int results_gather(Results *results, Request *request)
{
    FeatureSet *table = &request->features;
    size_t most = table->columns;
    for (int i = 0; i < table->count; i++)
        most += score_name_count(table->slots[i].feature->type->totals);
    results->table = table;
    if (!(results->metrics = av_calloc(most, sizeof(Metric))))
        return AVERROR(ENOMEM);
    list_scores(results);
    feature_set_finish(table);
    list_scores(results);
    for (int i = 0; i < request->model_count; i++) {
        predict(request->models[i], table);
        list(results, metric_named(request->models[i]->name, ""), request->models[i]->column);
    }
    for (int i = 0; i < table->count; i++) {
        if (table->slots[i].feature->type->sum_up)
            list_totals(results, &table->slots[i]);
    }
    return 0;
}

/* The harmonic mean is of the scores plus 1, so that a score of 0 does not decide it. */
double results_pooled(const Results *results, int column, Pooling pooling)
{
    double least = INFINITY;
    double most = -INFINITY;
    double sum = 0;
    double reciprocals = 0;
    double count = 0;
    for (int64_t frame = 0; frame < results->table->frames; frame += results->table->interval) {
        const double score = results_at(results, frame, column);
        least = fmin(least, score);
        most = fmax(most, score);
        sum += score;
        reciprocals += 1 / (score + 1);
        count++;
    }
    return (double[POOLING_COUNT]){least, most, sum / count, count / reciprocals - 1}[pooling];
}
