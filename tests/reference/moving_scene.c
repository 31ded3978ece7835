#include "moving_scene.h"

#include <math.h>

#include "plugin/frames.h"

#define WAVES 12
#define GOLDEN_ANGLE 2.399963

/* From 0 to 1. Waves from 7 to 100 pixels long run in all directions, so that no two places look alike. */
static double texture(double x, double y, int seed)
{
    double sum = 0;
    for (int i = 0; i < WAVES; i++) {
        const double angle = GOLDEN_ANGLE * i + seed;
        sum += sin((x * cos(angle) + y * sin(angle)) * 2 * M_PI / (7 * pow(1.27, i)) + i * i + 5 * seed);
    }
    return 0.5 + 0.5 * sum / WAVES;
}

static double travel_across(const Course *course, double time)
{
    return (course->x + course->acceleration * time / 2) * time;
}

static double value_at(const MovingScene *scene, int component, double x, double y, double time)
{
    const double zoom = 1 + scene->coarseness;
    const double box_x = x - scene->box_left - travel_across(&scene->box, time);
    const double box_y = y - scene->box_top - scene->box.y * time;
    if (box_x >= 0 && box_x < scene->box_width && box_y >= 0 && box_y < scene->box_height)
        return 0.3 + 0.7 * texture(box_x / zoom, box_y / zoom, scene->seed + component + 4);
    return 0.7 * texture((x - travel_across(&scene->background, time)) / zoom, (y - scene->background.y * time) / zoom,
                         scene->seed + component);
}

AVFrame *scene_at(const MovingScene *scene, double time)
{
    AVFrame *frame = new_frame(scene->format, scene->width, scene->height);
    const int highest = (1 << frame_depth(frame)) - 1;
    for (int c = 0; c < component_count(frame); c++) {
        const double across = round((double)scene->width / component_width(frame, c));
        const double down = round((double)scene->height / component_height(frame, c));
        EACH_SAMPLE(frame, c, x, y)
            set_sample(frame, c, x, y,
                       (int)lrint(highest * value_at(scene, c, (x + 0.5) * across, (y + 0.5) * down, time)));
    }
    return frame;
}

Frames *scene_frames(const MovingScene *scene, int count)
{
    Frames *frames = scratch(sizeof(*frames));
    for (; frames->count < count; frames->count++) {
        frames->at[frames->count] = scene_at(scene, frames->count);
        frame_set_timing(frames->at[frames->count], frames->count, 1);
    }
    return frames;
}
