/* Transcodes a file's video through cuvf's filters, and prints what each cost. Linking libcuvf is all that it takes.
 *
 *     transcode hdr.mkv sdr.mp4 scale_cuvf=1920:-2,tonemap_cuvf
 *     transcode hdr.mkv sdr.mp4 scale_cuvf=1920:-2,tonemap_cuvf,hwdownload_cuvf=format=yuv420p libx264
 */
#include <cuvf.h>

#include "encode.h"

static void print_times(const AVFilterGraph *graph)
{
    for (unsigned i = 0; i < graph->nb_filters; i++) {
        CuvfStats stats = {.struct_size = sizeof(stats)};
        if (cuvf_stats_read(graph->filters[i], &stats) >= 0)
            printf("%s: %.3f ms for %" PRId64 " frames\n", graph->filters[i]->name, stats.gpu_seconds * 1e3,
                   stats.frames);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5) {
        fprintf(stderr, "usage: transcode INPUT OUTPUT FILTERS [ENCODER]\n");
        return 2;
    }
    if (cuvf_problem())
        return 1; /* the library has said why */
    cuvf_stats_enable();

    Source source;
    int status = source_open(&source, argv[1], argv[3]);
    if (status >= 0 && (status = encode_all(&source, argv[2], argc == 5 ? argv[4] : "h264_nvenc")) >= 0)
        print_times(source.graph);
    source_close(&source);
    return exit_status(status);
}
