/* --auto against stock FFmpeg, on random jobs. What may differ is read from the manual. */
#include <glob.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include <libavfilter/buffersink.h>
#include <libavutil/avstring.h>
#include <libavutil/cpu.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "cases.h"
#include "plugin/frames.h"
#include "twin_cases.h"

#define QUICK_CASES 250
#define LEAST_DECIBELS 45
#define SHARP_ALLOWANCE 10
#define CHAIN_ALLOWANCE 6 /* for a twin that works on the rounding errors of another */

typedef struct Outcome {
    int status, command_status;
    Frames outputs[GRAPH_MAX_OUTPUTS];
    const char *links; /* what the sinks say of themselves */
    const char *errors, *log;
} Outcome;

typedef struct Allowance {
    regex_t pattern;
    double decibels; /* 0 where stock's frames are no guide */
} Allowance;

static Allowance allowances[MAX_TWIN_NOTES];

static void free_pattern(void *pattern)
{
    regfree(pattern);
}

/* The rows of every table of differences, each as "\n| NAME | FIGURE | how |". The figure is decibels or a word. */
static const char *listed_differences(int *count)
{
    glob_t pages;
    CHECK(!glob(source_path("docs/{auto,filters/*}.md"), GLOB_BRACE, NULL, &pages));
    const char *rows = "";
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        for (const char *line = file_text(pages.gl_pathv[i]); (line = strstr(line, "| Case | dB | How |\n|"));) {
            for (line = strchr(strchr(line, '\n') + 1, '\n'); line[1] == '|'; line = strchr(line + 1, '\n'), ++*count)
                rows = text("%s%.*s", rows, (int)strcspn(line + 1, "\n") + 1, line);
        }
    }
    globfree(&pages);
    return rows;
}

static void read_allowances(void)
{
    int row_count = 0;
    const char *rows = listed_differences(&row_count);
    for (int i = 0; known_differences[i]; i++, row_count--) {
        trying("the row %s", known_differences[i]->name);
        const char *start = text("\n| %s | ", known_differences[i]->name);
        const char *row = strstr(rows, start);
        CHECK(row);
        CHECK_EQUAL(regcomp(&allowances[i].pattern, known_differences[i]->cases, REG_EXTENDED | REG_NOSUB), 0);
        at_test_end(free_pattern, &allowances[i].pattern);
        allowances[i].decibels = strtod(row + strlen(start), NULL);
    }
    trying("the count of rows");
    CHECK_EQUAL(row_count, 0);
}

static int run_frames(const Case *drawn, Graph *graph, Outcome *outcome)
{
    int status = 0;
    for (int n = 0; status >= 0 && n <= FFMAX(drawn->inputs[0].count, drawn->inputs[1].count); n++) {
        if (n == drawn->command_frame)
            outcome->command_status = graph_command(graph, drawn->target, drawn->command, drawn->value);
        for (int i = 0; status >= 0 && i < graph->source_count; i++) {
            if (n <= drawn->inputs[i].count)
                status = graph_send(graph, i, n < drawn->inputs[i].count ? drawn->inputs[i].at[n] : NULL);
        }
        for (int i = 0; status >= 0 && i < graph->sink_count; i++)
            status = graph_collect(graph, i, &outcome->outputs[i]);
    }
    return status;
}

static const char *describe_links(const Graph *graph)
{
    const char *all = "";
    for (int i = 0; i < graph->sink_count; i++) {
        const AVFilterContext *sink = graph->sinks[i];
        all = text("%s %dx%d %d %g %g %g", all, av_buffersink_get_w(sink), av_buffersink_get_h(sink),
                   av_buffersink_get_format(sink), av_q2d(av_buffersink_get_time_base(sink)),
                   av_q2d(av_buffersink_get_frame_rate(sink)), av_q2d(av_buffersink_get_sample_aspect_ratio(sink)));
    }
    return all;
}

static Outcome *run(const Case *drawn, bool automatic)
{
    Outcome *outcome = scratch(sizeof(*outcome));
    setenv("CUVF_AUTO", automatic ? "1" : "0", 1);
    clear_log();
    Graph *graph = new_graph();
    outcome->status = graph_open(graph, drawn->graph, (AVFrame *[]){drawn->inputs[0].at[0], drawn->inputs[1].at[0]});
    outcome->links = outcome->status >= 0 ? describe_links(graph) : "";
    if (outcome->status >= 0)
        outcome->status = run_frames(drawn, graph, outcome);
    graph_close(graph);
    setenv("CUVF_AUTO", "0", 1);
    outcome->log = text("%s", logged_text());
    outcome->errors = text("%s", logged_errors());
    return outcome;
}

/* Stock's own leaks, as in decimate=ppsrc=1 on FFmpeg 5.1, must not hide those of the run with twins. */
static Outcome *run_stock(const Case *drawn)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable();
#endif
    Outcome *outcome = run(drawn, false);
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    return outcome;
}

/* All but the samples. */
static const char *describe(const AVFrame *frame)
{
    const char *line = text(
        "%dx%d %s pts %" PRId64 " sar %g range %d matrix %d primaries %d transfer %d siting %d fields %d%d, side data",
        frame->width, frame->height, av_get_pix_fmt_name(frame->format), frame->pts, av_q2d(frame->sample_aspect_ratio),
        frame->color_range, frame->colorspace, frame->color_primaries, frame->color_trc, frame->chroma_location,
        frame_is_interlaced(frame), frame_is_top_first(frame));
    for (int i = 0; i < frame->nb_side_data; i++)
        line = text("%s %d", line, frame->side_data[i]->type);
    return line;
}

/* The twins that moved and do more than move samples. */
static int inexact_twins(const char *log)
{
    const char *list = strstr(log, "moved to the GPU: ");
    int count = 0;
    for (list = list ? list + strlen("moved to the GPU: ") : "."; *list != '.'; list += strspn(list, ", ")) {
        const int length = (int)strcspn(list, ",.");
        count += !av_strstart(list, "nothing", NULL) && !facts_of(text("%.*s", length, list)).is_exact;
        list += length;
    }
    return count;
}

static double least_decibels(const Case *drawn, int inexact)
{
    double least = inexact ? LEAST_DECIBELS : INFINITY;
    for (int i = 0; known_differences[i]; i++) {
        if ((inexact || !known_differences[i]->needs_rounding) &&
            !regexec(&allowances[i].pattern, drawn->words, 0, NULL, 0))
            least = fmin(least, allowances[i].decibels);
    }
    return least - (drawn->is_sharp ? SHARP_ALLOWANCE : 0) - CHAIN_ALLOWANCE * av_clip(inexact - 1, 0, 2);
}

/* Indices mean nothing without their palette. */
static const AVFrame *as_colours(AVFrame *frame)
{
    return frame->format == AV_PIX_FMT_PAL8 ? filtered("format=rgba", frame) : frame;
}

static const char *compare_frames(const Frames *ours, const Frames *stock, double least)
{
    if (ours->count != stock->count)
        return text("%d frames, not %d", ours->count, stock->count);
    double error = 0;
    for (int n = 0; n < ours->count; n++) {
        if (strcmp(describe(ours->at[n]), describe(stock->at[n])) != 0)
            return text("frame %d is\n      %s, not\n      %s", n, describe(ours->at[n]), describe(stock->at[n]));
        error += pow(10, -difference(as_colours(ours->at[n]), as_colours(stock->at[n])).psnr / 10) / ours->count;
    }
    return -10 * log10(error) >= least ? NULL : text("%.1f dB, not %g", -10 * log10(error), least);
}

/* NULL if they agree. */
static const char *compare(const Case *drawn, const Outcome *ours, const Outcome *stock)
{
    const double least = least_decibels(drawn, inexact_twins(ours->log));
    if ((ours->status < 0) != (stock->status < 0) || (ours->command_status < 0) != (stock->command_status < 0))
        return text("status %d and %d, not %d and %d\n%s%s", ours->status, ours->command_status, stock->status,
                    stock->command_status, ours->errors, stock->errors);
    if (strcmp(ours->errors, stock->errors) != 0)
        return text("the errors\n%s    not\n%s", ours->errors, stock->errors);
    if (strcmp(ours->links, stock->links) != 0)
        return text("the links%s, not%s", ours->links, stock->links);
    const char *problem = NULL;
    for (int i = 0; !problem && stock->status >= 0 && least > 0 && i < GRAPH_MAX_OUTPUTS; i++)
        problem = compare_frames(&ours->outputs[i], &stock->outputs[i], least);
    return problem;
}

static long number_in(const char *variable, long otherwise)
{
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : otherwise;
}

static void restore_cpu_flags(void *unused)
{
    (void)unused;
    av_force_cpu_flags(-1);
}

/* From FFmpeg 7.1 to 8.1, SSSE3 code for YUV to gbrp leaves the last columns unwritten. Plain C is sound. */
static void avoid_stock_short_rows(void)
{
    if (LIBAVFILTER_VERSION_MAJOR < 10 || LIBAVFILTER_VERSION_MAJOR > 11)
        return;
    av_force_cpu_flags(0);
    at_test_end(restore_cpu_flags, NULL);
}

TEST(random_jobs_come_out_as_from_stock)
{
    set_variable("CUVF_AUTO", "0");
    set_variable("CUVF_AUTO_ALWAYS", "1");
    avoid_stock_short_rows();
    prepare_cases();
    read_allowances();
    const long first = number_in("CUVF_TEST_SEED", 1);
    const long count = number_in("CUVF_TEST_CASES", QUICK_CASES);
    long failures = 0;
    long moved = 0;
    for (long seed = first; seed < first + count; seed++) {
        const size_t mark = resource_mark();
        const Case *drawn = draw_case(seed, getenv("CUVF_TEST_FILTER"));
        trying("seed %ld: %s", seed, drawn->words);
        if (getenv("CUVF_TEST_REPORT"))
            fprintf(stderr, "seed %ld: %s\n", seed, drawn->words);
        const Outcome *stock = run_stock(drawn);
        const Outcome *ours = run(drawn, true);
        const char *problem = compare(drawn, ours, stock);
        const char *summary = strstr(ours->log, "moved to the GPU: ");
        moved += summary && !strstr(summary, "GPU: nothing") && ours->status >= 0;
        if (problem)
            printf("  seed %ld: %s\n    %s [%.*s]\n", seed, drawn->words, problem,
                   (int)strcspn(summary ? summary : "", "."), summary ? summary : "");
        failures += problem != NULL;
        release_since(mark);
    }
    printf("  %ld cases, of which %ld ran with a twin and %ld differ\n", count, moved, failures);
    clear_log();
    CHECK_EQUAL(failures, 0);
    CHECK(moved >= count / 2);
}
