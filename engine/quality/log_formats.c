#include "log_formats.h"

#include <inttypes.h>
#include <math.h>

#include "build_config.h"

#define MAKER "cuvf " CUVF_VERSION

#define EACH_SCORED_FRAME(frame, results) \
    for (int64_t frame = 0; frame < (results)->table->frames; frame += (results)->table->interval)
#define EACH_METRIC(metric, results) \
    for (const Metric *metric = (results)->metrics; metric < (results)->metrics + (results)->metric_count; metric++)

static const char *const pooling_names[POOLING_COUNT] = {"min", "max", "mean", "harmonic_mean"};

/* More where six would hide that it is not a whole number. */
static int decimals_for(double value)
{
    const double fraction = fabs(value - trunc(value));
    return fraction > 0 && fraction < 1e-6 ? 16 : 6;
}

static void print_attribute(FILE *file, const char *key, double value)
{
    fprintf(file, "%s=\"%.*f\" ", key, decimals_for(value), value);
}

static void print_xml(FILE *file, const Results *results)
{
    fprintf(file, "<VMAF version=\"" MAKER "\">\n  <params qualityWidth=\"%d\" qualityHeight=\"%d\" />\n",
            results->width, results->height);
    fprintf(file, "  <fyi fps=\"%.2f\" />\n  <frames>\n", results->frames_per_second);
    EACH_SCORED_FRAME(frame, results) {
        fprintf(file, "    <frame frameNum=\"%" PRId64 "\" ", frame);
        EACH_METRIC(metric, results)
            print_attribute(file, metric->key, results_at(results, frame, metric->column));
        fputs("/>\n", file);
    }
    fputs("  </frames>\n  <pooled_metrics>\n", file);
    EACH_METRIC(metric, results) {
        fprintf(file, "    <metric name=\"%s\" ", metric->key);
        for (Pooling pooling = 0; pooling < POOLING_COUNT; pooling++)
            print_attribute(file, pooling_names[pooling], results_pooled(results, metric->column, pooling));
        fputs("/>\n", file);
    }
    fputs("  </pooled_metrics>\n  <aggregate_metrics ", file);
    const Metric *totals = results->metrics + results->metric_count;
    for (int i = 0; i < results->total_count; i++)
        print_attribute(file, totals[i].key, totals[i].total);
    fputs("/>\n</VMAF>\n", file);
}

static void print_member(FILE *file, bool is_first, int indent, const char *key, double value)
{
    fprintf(file, "%s\n%*s\"%s\": ", is_first ? "" : ",", indent, "", key);
    if (isfinite(value))
        fprintf(file, "%.*f", decimals_for(value), value);
    else
        fputs("null", file);
}

static void print_json(FILE *file, const Results *results)
{
    fprintf(file, "{\n  \"version\": \"" MAKER "\",\n  \"fps\": %.2f,\n  \"frames\": [", results->frames_per_second);
    EACH_SCORED_FRAME(frame, results) {
        fprintf(file, "%s\n    {\n      \"frameNum\": %" PRId64 ",\n      \"metrics\": {", frame ? "," : "", frame);
        EACH_METRIC(metric, results)
            print_member(file, metric == results->metrics, 8, metric->key, results_at(results, frame, metric->column));
        fputs("\n      }\n    }", file);
    }
    fputs("\n  ],\n  \"pooled_metrics\": {", file);
    EACH_METRIC(metric, results) {
        fprintf(file, "%s\n    \"%s\": {", metric == results->metrics ? "" : ",", metric->key);
        for (Pooling pooling = 0; pooling < POOLING_COUNT; pooling++)
            print_member(file, !pooling, 6, pooling_names[pooling], results_pooled(results, metric->column, pooling));
        fputs("\n    }", file);
    }
    fputs("\n  },\n  \"aggregate_metrics\": {", file);
    const Metric *totals = results->metrics + results->metric_count;
    for (int i = 0; i < results->total_count; i++)
        print_member(file, !i, 4, totals[i].key, totals[i].total);
    fputs("\n  }\n}\n", file);
}

static void print_csv(FILE *file, const Results *results)
{
    fputs("Frame,", file);
    EACH_METRIC(metric, results)
        fprintf(file, "%s,", metric->key);
    EACH_SCORED_FRAME(frame, results) {
        fprintf(file, "\n%" PRId64 ",", frame);
        EACH_METRIC(metric, results) {
            const double value = results_at(results, frame, metric->column);
            fprintf(file, "%.*f,", decimals_for(value), value);
        }
    }
    fputc('\n', file);
}

/* MicroDVD, which counts in frames. */
static void print_subtitles(FILE *file, const Results *results)
{
    EACH_SCORED_FRAME(frame, results) {
        fprintf(file, "{%" PRId64 "}{%" PRId64 "}frame: %" PRId64 "|", frame, frame + 1, frame);
        EACH_METRIC(metric, results) {
            const double value = results_at(results, frame, metric->column);
            fprintf(file, "%s: %.*f|", metric->key, decimals_for(value), value);
        }
        fputc('\n', file);
    }
}

void log_print(FILE *file, const Results *results, LogFormat format)
{
    static void (*const printers[])(FILE *, const Results *) = {
        [LOG_XML] = print_xml, [LOG_JSON] = print_json, [LOG_CSV] = print_csv, [LOG_SUBTITLES] = print_subtitles};
    printers[format](file, results);
}
