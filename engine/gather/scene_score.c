#include "scene_score.h"

#include "engine/gpu_filter.h"
#include "engine/measure/scene_change.h"

int scene_score_update(SceneScore *scene, Turn *turn, bool as_yuv)
{
    GpuStream *stream = &turn->gpu->stream;
    const Video video = measured_video(turn->inputs[0], as_yuv);
    Reduction reduction = {ABSOLUTE_ERROR, video_matrix(&video) == AVCOL_SPC_RGB ? COLOUR_COMPONENTS : 1,
                           .readback = &turn->results};
    Image images[2];
    int status = turn_measure(turn);
    for (int i = 0; status >= 0 && i < 2; i++)
        status = view_frame(&scene->converters[i], stream, turn_neighbour(turn, i)->inputs[0], &video, &images[i]);
    if (status < 0 || (status = reduction_run(&reduction, stream, images)) < 0 || (status = turn_wait(turn)) < 0)
        return status;
    const Total error = reduction_total(&reduction);
    const double difference = error.sum * 100 / error.terms / (1 << images->layout.depth);
    scene->score = (float)scene_change_score(difference, &scene->difference);
    return 0;
}

void scene_score_free(SceneScore *scene, GpuStream *stream)
{
    for (int i = 0; i < 2; i++)
        converter_free(&scene->converters[i], stream);
}
