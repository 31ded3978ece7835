/* Holds the graph scanner against the stock parser. hflip plays the part of a cuvf filter, so that both can read the
 * same text. That text is made from a few harmless words, since a real graph can open files. */
// sources: plugin/scanner.c
// packages: libavfilter libavutil
#include <stdlib.h>
#include <string.h>

#include <libavutil/avstring.h>
#include <libavutil/mem.h>

#include "plugin/registry.h"
#include "plugin/scanner.h"
#include "tests/fuzz/target.h"

#define OURS "hflip"

const Descriptor *registry_find(const char *name)
{
    static const Descriptor descriptor;
    return strcmp(name, OURS) ? NULL : &descriptor;
}

static int write_unchanged(AVBPrint *out, const char *text, const Mention *mention)
{
    REQUIRE(mention->begin <= mention->name_end && mention->name_end <= mention->end && mention->end <= strlen(text));
    av_bprint_append_data(out, text + mention->begin, mention->end - mention->begin);
    return 0;
}

static void check_rewrite(const char *text)
{
    Scan scan;
    char *rewritten = NULL;
    REQUIRE(scan_graph(text, &scan) >= 0 && scan_rewrite(text, &scan, write_unchanged, &rewritten) >= 0);
    REQUIRE(!strcmp(rewritten, text));
    av_free(rewritten);
    scan_free(&scan);
}

static void check_against_stock(const char *text)
{
    Scan scan;
    AVFilterInOut *inputs = NULL;
    AVFilterInOut *outputs = NULL;
    AVFilterGraph *graph = avfilter_graph_alloc();
    graph->thread_type = 0;
    REQUIRE(scan_graph(text, &scan) >= 0);
    if (avfilter_graph_parse2(graph, text, &inputs, &outputs) >= 0) {
        int found = 0;
        for (int i = 0; i < (int)graph->nb_filters; i++) {
            if (!strcmp(graph->filters[i]->filter->name, OURS))
                REQUIRE(found < scan.count && scan.mentions[found++].ordinal == i);
        }
        REQUIRE(found == scan.count);
        avfilter_inout_free(&inputs);
        avfilter_inout_free(&outputs);
    }
    avfilter_graph_free(&graph);
    scan_free(&scan);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const words[] = {OURS, "null", "split", "setpts", "enable", "sws_flags=", "1",  "a", ",", ";",
                                        "[",  "]",    "=",     ":",      "@",      "'",          "\\", " ", "\n"};
    av_log_set_level(AV_LOG_QUIET);
    char *raw = av_strndup((const char *)data, size);
    check_rewrite(raw);
    av_free(raw);

    char text[512] = "";
    for (size_t i = 0; i < size; i++)
        av_strlcat(text, words[data[i] % FF_ARRAY_ELEMS(words)], sizeof(text));
    check_rewrite(text);
    if (!strstr(text, "111")) /* so that split has few outputs */
        check_against_stock(text);
    return 0;
}
