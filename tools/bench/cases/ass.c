#include <stdio.h>

#include "tools/bench/bench.h"
#include "tools/bench/temporary.h"

#define SCRIPT                                                                                       \
    "[Script Info]\nScriptType: v4.00+\nPlayResX: 1920\nPlayResY: 1080\n[V4+ Styles]\n"              \
    "Format: Name, Fontname, Fontsize, PrimaryColour, Outline, Shadow, Alignment, MarginV\n"         \
    "Style: Default,Sans,60,&H00FFFFFF,3,0,2,40\n[Events]\nFormat: Layer, Start, End, Style, Text\n" \
    "Dialogue: 0,0:00:00.00,99:00:00.00,Default,The quick brown fox jumps over the lazy dog.\n"

static char ours[GRAPH_BYTES], twin[GRAPH_BYTES];

static void write_script(const Setup *setup)
{
    (void)setup;
    if (*ours)
        return;
    const char *path = temporary_file(".ass", SCRIPT);
    snprintf(ours, sizeof(ours), "ass_cuvf=%s", path);
    snprintf(twin, sizeof(twin), "ass=%s", path);
}

BENCH_CASES({"ass", "nv12", ours, .cpu_twin = twin, .must_floor = 0.5, .writable = true, .write_graphs = write_script})
