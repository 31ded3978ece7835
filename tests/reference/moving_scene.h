/* Scenes that are a formula of place and time, so that the true picture between two frames is known. */
#pragma once

#include "tests/support/graph.h"

typedef struct Course {
    double x, y;         /* pixels a frame */
    double acceleration; /* across */
} Course;

typedef struct MovingScene {
    const char *format;
    int width, height;
    Course background;
    /* A box of another texture in front of it, at time 0. */
    int box_left, box_top, box_width, box_height;
    Course box;
    double coarseness; /* how much larger than usual the textures are, as a share */
    int seed;
} MovingScene;

AVFrame *scene_at(const MovingScene *scene, double time);

/* At the times 0, 1, 2 and so on, which are their timestamps too. */
Frames *scene_frames(const MovingScene *scene, int count);
