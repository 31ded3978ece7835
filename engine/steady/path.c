/* The plan is made anew for each frame, in that frame's own coordinates, so no error builds up in a long pan. */
#include "path.h"

#include <math.h>

#include <libavutil/common.h>

#include "intent.h"

#define SMOOTHING_TIME 0.35 /* of the look-ahead: what lies beyond that then has little pull */
/* The steady camera may stray from the real one by so many times the shake. A smooth move then keeps its framing. */
#define REACH_OF_SHAKE 3
#define SHAKE_DECAY 0.97
#define LEAST_SHAKE 7e-4 /* of half the diagonal; less is noise */
#define ONE_TURN_SHAKE 8e-3

enum { ACROSS, DOWN, ANGLE, ZOOM, AXES };

/* Angles and zooms are how far they move a corner. */
typedef struct Poses {
    double axes[AXES][PATH_STEPS];
    Similarity ahead[MOST_LOOK_AHEAD + 1]; /* from a later frame to the present one */
    int before, count;                     /* the present one is at `before` */
} Poses;

void path_add(CameraPath *path, CameraStep step)
{
    path->steps[path->known++ % PATH_STEPS] = step;
}

/* `angle` is a neighbour's, which tells the number of whole turns. */
static void split_pose(Similarity pose, double radius, double angle, double values[AXES])
{
    values[ACROSS] = creal(pose.shift);
    values[DOWN] = cimag(pose.shift);
    values[ANGLE] = angle + remainder(carg(pose.factor) - angle / radius, 2 * M_PI) * radius;
    values[ZOOM] = log(squared_length(pose.factor)) / 2 * radius;
}

static void set_pose(Poses *poses, int index, int neighbour, Similarity pose, double radius)
{
    double values[AXES];
    split_pose(pose, radius, poses->axes[ANGLE][neighbour], values);
    for (int axis = 0; axis < AXES; axis++)
        poses->axes[axis][index] = values[axis];
}

static void trace(const CameraPath *path, int look_ahead, double radius, Poses *poses)
{
    poses->before = FFMIN(path->age, FFMAX(look_ahead, 2 * ROUGHNESS_SPAN));
    for (int axis = 0; axis < AXES; axis++)
        poses->axes[axis][poses->before] = 0;
    Similarity pose = poses->ahead[0] = NO_MOTION;
    for (int i = poses->before - 1; i >= 0; i--) {
        pose = similarity_chain(path->steps[(path->shown - poses->before + i) % PATH_STEPS].motion, pose);
        set_pose(poses, i, i + 1, pose, radius);
    }
    poses->count = poses->before + 1;
    for (int i = 0; i < look_ahead && path->shown + i < path->known; i++, poses->count++) {
        const CameraStep *step = &path->steps[(path->shown + i) % PATH_STEPS];
        if (step->is_cut)
            break;
        poses->ahead[i + 1] = similarity_chain(similarity_inverse(step->motion), poses->ahead[i]);
        set_pose(poses, poses->count, poses->count - 1, poses->ahead[i + 1], radius);
    }
}

static void follow_shake(CameraPath *path, const Poses *poses, double radius)
{
    path->shake = path->age ? path->shake * SHAKE_DECAY : 0;
    /* A short look-ahead shows too little by itself. */
    const int first = av_clip(poses->count - 1 - ROUGHNESS_SPAN, 0, poses->before);
    for (int axis = 0; axis < AXES; axis++) {
        const double *line = poses->axes[axis];
        path->shake = fmax(
            path->shake, fmax(roughness(line, first, poses->count), sway(line, poses->count, ONE_TURN_SHAKE * radius)));
    }
}

static void smooth_axes(const CameraPath *path, const PathLimits *limits, const Poses *poses, const double *weights,
                        double smooth[AXES][MOST_LOOK_AHEAD + 1])
{
    const double radius = cabs(limits->corner);
    const double reaches[AXES] = {limits->across, limits->down, limits->angle * radius, limits->zoom * radius};
    Smoothing problem = {.weights = weights,
                         .count = poses->count - poses->before,
                         .settled_count = FFMIN(path->age, SETTLED_FRAMES),
                         .time = SMOOTHING_TIME * limits->look_ahead};
    double settled[SETTLED_FRAMES][AXES] = {0};
    for (int i = 0; i < problem.settled_count; i++)
        split_pose(path->settled[i], radius, 0, settled[i]);
    for (int axis = 0; axis < AXES; axis++) {
        problem.shaky = poses->axes[axis] + poses->before;
        problem.settled = (const double[]){settled[0][axis], settled[1][axis]};
        problem.pan = pan_speed(poses->axes[axis], poses->count);
        problem.reach = av_clipd(REACH_OF_SHAKE * (path->shake - LEAST_SHAKE * radius), 0, reaches[axis]);
        smooth_path(&problem, smooth[axis]);
    }
}

void path_advance(CameraPath *path, const PathLimits *limits, Corrections *plan)
{
    const double radius = cabs(limits->corner);
    Poses poses;
    double smooth[AXES][MOST_LOOK_AHEAD + 1];
    trace(path, limits->look_ahead, radius, &poses);
    follow_shake(path, &poses, radius);
    plan->count = poses.count - poses.before;
    /* A frame comes into view gradually, or its shake would show at once. */
    for (int i = 0; i < plan->count; i++)
        plan->certainty[i] = FFMIN(1, 2 * (1 - i / (limits->look_ahead + 1.0)));
    smooth_axes(path, limits, &poses, plan->certainty, smooth);
    plan->arrival = path->age ? path->steps[(path->shown - 1) % PATH_STEPS] : (CameraStep){NO_MOTION, .is_cut = true};
    for (int i = 0; i < plan->count; i++) {
        const Similarity steady = {cexp((smooth[ZOOM][i] + smooth[ANGLE][i] * I) / radius),
                                   smooth[ACROSS][i] + smooth[DOWN][i] * I};
        plan->at[i] = similarity_chain(steady, similarity_inverse(poses.ahead[i]));
    }

    const CameraStep *step = &path->steps[path->shown++ % PATH_STEPS];
    path->settled[1] = similarity_chain(path->settled[0], step->motion);
    path->settled[0] = similarity_chain(plan->at[0], step->motion);
    path->age = step->is_cut ? 0 : FFMIN(path->age + 1, MOST_LOOK_AHEAD);
}
