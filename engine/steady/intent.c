#include "intent.h"

#include <math.h>

#include <libavutil/common.h>

#include "path.h"

double pan_speed(const double *path, int count)
{
    double mean = 0;
    for (int i = 0; i < count; i++)
        mean += path[i] / count;
    double times = 0;
    double places = 0;
    double product = 0;
    for (int i = 0; i < count; i++) {
        const double time = i - (count - 1) / 2.0;
        times += time * time;
        places += (path[i] - mean) * (path[i] - mean);
        product += time * (path[i] - mean);
    }
    if (times * places <= 0)
        return 0;
    const double explained = product * product / (times * places); /* the share that a straight line accounts for */
    return product / times * av_clipd((explained - 0.5) / 0.4, 0, 1);
}

/* Taking the mean of the neighbours away twice leaves nothing of a cubic, so a pan may speed up and slow down. */
double roughness(const double *path, int first, int count)
{
    double most = 0;
    for (int i = first; i < count; i++) {
        const int radius = FFMIN3(ROUGHNESS_SPAN, i, count - 1 - i) / 2;
        const double width = 2 * radius + 1;
        double once = 0;
        double twice = 0;
        for (int k = -2 * radius; k <= 2 * radius; k++) {
            once += FFABS(k) <= radius ? path[i + k] : 0;
            twice += (width - FFABS(k)) * path[i + k];
        }
        const double stray = fabs(path[i] - 2 * once / width + twice / (width * width));
        most = FFMAX(most, stray);
    }
    return most;
}

/* `sign` says which way is forth. */
static double sway_from(const double *path, int count, double sign, double most_for_one_turn)
{
    double onward[PATH_STEPS]; /* how far it still goes forth from each frame */
    double furthest = -INFINITY;
    for (int i = count - 1; i >= 0; i--) {
        furthest = FFMAX(furthest, sign * path[i]);
        onward[i] = furthest - sign * path[i];
    }
    double most = 0;
    double hindmost = INFINITY;
    for (int turn = 0; turn < count; turn++) {
        hindmost = FFMIN(hindmost, sign * path[turn]);
        const double forth = sign * path[turn] - hindmost;
        for (int i = turn + 1; forth > most && i < count; i++) {
            const double back = sign * (path[turn] - path[i]);
            const double shortest = FFMIN3(forth, back, FFMAX(onward[i], 2 * most_for_one_turn));
            most = FFMAX(most, shortest);
        }
    }
    return most / 2;
}

double sway(const double *path, int count, double most_for_one_turn)
{
    return fmax(sway_from(path, count, 1, most_for_one_turn), sway_from(path, count, -1, most_for_one_turn));
}
