#include "fusion.h"

#include <string.h>

#include "video/video.h"

Graph *open_fused(const char *description, AVFrame *input, bool fused)
{
    Graph *graph = new_graph();
    setenv("CUVF_FUSE", fused ? "1" : "0", true);
    const int status = graph_open(graph, description, &input);
    unsetenv("CUVF_FUSE");
    CHECK_OK(status);
    return graph;
}

Frames *run_fused(const char *description, AVFrame *input, int count, bool fused)
{
    return outputs_for(open_fused(description, input, fused), &input, 0, count);
}

void check_same_properties(const Frames *actual, const Frames *expected)
{
    CHECK_EQUAL(actual->count, expected->count);
    for (int i = 0; i < actual->count; i++) {
        const AVFrame *a = actual->at[i];
        const AVFrame *b = expected->at[i];
        const Video videos[] = {video_of_frame(a), video_of_frame(b)};
        CHECK(!memcmp(&videos[0], &videos[1], sizeof(Video)));
        CHECK(a->format == b->format && a->pts == b->pts && a->flags == b->flags);
        CHECK_EQUAL(a->nb_side_data, b->nb_side_data);
        for (int k = 0; k < a->nb_side_data; k++)
            CHECK(av_frame_get_side_data(b, a->side_data[k]->type));
    }
}
