/* The score by which stock filters that change the frame rate tell a change of scene. */
#pragma once

#include "engine/turn.h"
#include "engine/view.h"

/* Starts zeroed. Both figures are in percent. */
typedef struct SceneScore {
    double score, difference;
    Converter converters[2];
} SceneScore;

/* Scores a turn's frame against the next, by luma or, unless `as_yuv`, by all of RGB. It waits for the GPU. */
int scene_score_update(SceneScore *scene, Turn *turn, bool as_yuv);

void scene_score_free(SceneScore *scene, GpuStream *stream);
