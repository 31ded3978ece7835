#include "reports.h"

#include <ctype.h>

#include <libavutil/bprint.h>

const char *report_of(const char *description, AVFrame *const *inputs, int stride, int count, Frames *outputs)
{
    Graph *graph = new_graph();
    outputs = outputs ? outputs : scratch(sizeof(*outputs));
    CHECK_OK(graph_open(graph, description, inputs));
    clear_log();
    CHECK_OK(run_graph(graph, inputs, stride, count, outputs));
    graph_close(graph);

    enum { LIMIT = 1 << 15 };
    AVBPrint report;
    av_bprint_init_for_buffer(&report, scratch(LIMIT), LIMIT);
    for (int n = 0; n < outputs->count; n++) {
        const AVDictionary *metadata = outputs->at[n]->metadata;
        av_bprintf(&report, "frame %" PRId64 "\n", outputs->at[n]->pts);
        for (const AVDictionaryEntry *entry = NULL; (entry = av_dict_get(metadata, "", entry, AV_DICT_IGNORE_SUFFIX));)
            av_bprintf(&report, "%s=%s\n", entry->key, entry->value);
    }
    av_bprintf(&report, "%s", logged_text());
    CHECK(av_bprint_is_complete(&report));
    return report.str;
}

static size_t decimals(const char *start, const char *end)
{
    const char *point = memchr(start, '.', end - start);
    return point ? end - point : 0;
}

void check_reports_at(const char *file, int line, const char *actual, const char *expected, double tolerance)
{
    const char *lines[] = {actual, expected};
    while (*actual || *expected) {
        char *ends[] = {(char *)actual + 1, (char *)expected + 1};
        bool same = *actual == *expected;
        if (isdigit(*actual) && isdigit(*expected))
            same = fabs(strtod(actual, &ends[0]) - strtod(expected, &ends[1])) <= tolerance &&
                   decimals(actual, ends[0]) == decimals(expected, ends[1]);
        if (!same)
            fail_at(file, line, "got '%.*s', not '%.*s'", (int)strcspn(lines[0], "\n"), lines[0],
                    (int)strcspn(lines[1], "\n"), lines[1]);
        if (*actual == '\n') {
            lines[0] = ends[0];
            lines[1] = ends[1];
        }
        actual = ends[0];
        expected = ends[1];
    }
}

double reported(const char *report, const char *label)
{
    const char *found = strstr(report, label);
    if (!found)
        FAIL("no '%s' in: %s", label, report);
    return strtod(found + strlen(label), NULL);
}
