/* Pairs of landmarks each propose a motion. The one with most support is refined by least squares, in which a landmark
 * counts for less the further off it is (Tukey's biweight). */
#include "camera_fit.h"

#include <math.h>

#include <libavutil/common.h>

#define VOTERS 128
#define PROPOSALS 64
#define VOTING_TOLERANCE 0.15
#define ROUNDS 9
#define FIRST_TOLERANCE 0.3
#define LEAST_TOLERANCE 0.15
#define SOUND_TOLERANCE 2.0
#define USELESS_TOLERANCE 7.0
#define MOST_TOLERANCE 12.0
#define LEAST_SHARE 0.3   /* of the weight, that the fit should rest on */
#define DEVIATIONS 2.7    /* in the tolerance */
#define LEAST_SPREAD 12.0 /* of landmarks that tell a rotation or a zoom */
#define MOST_CHANGE 0.25  /* of the factor: the search cannot match windows that differ by more */

double landmark_squared_error(Similarity camera, const Landmark *landmark)
{
    return squared_length((camera.factor - 1) * landmark->place + camera.shift - landmark->motion);
}

/* At equal steps of weight, so that each has one vote. */
static void choose_voters(const Landmark *landmarks, int count, double total, const Landmark *voters[VOTERS])
{
    double passed = landmarks->weight;
    for (int n = 0, i = 0; n < VOTERS; n++) {
        while (passed < (n + 0.5) * total / VOTERS && i < count - 1)
            passed += landmarks[++i].weight;
        voters[n] = &landmarks[i];
    }
}

static Similarity with_change(double complex change, double complex place, double complex motion)
{
    if (squared_length(change) > MOST_CHANGE * MOST_CHANGE)
        change = 0;
    return (Similarity){1 + change, motion - change * place};
}

static Similarity proposal(const Landmark *a, const Landmark *b)
{
    const double complex apart = b->place - a->place;
    const double spread = squared_length(apart);
    const double complex change =
        spread < 4 * LEAST_SPREAD * LEAST_SPREAD ? 0 : (b->motion - a->motion) * conj(apart) / spread;
    return with_change(change, a->place, a->motion);
}

static Similarity most_supported(const Landmark *const voters[VOTERS])
{
    Similarity best = NO_MOTION;
    double most = 0;
    for (int n = 0; n < PROPOSALS; n++) {
        /* The stride only has to vary, and to be the same in every run. */
        const int first = n * VOTERS / PROPOSALS;
        const Similarity camera = proposal(voters[first], voters[(first + VOTERS / 8 + n * 37 % 97) % VOTERS]);
        double support = 0;
        for (int i = 0; i < VOTERS; i++)
            support += 1 / (VOTING_TOLERANCE * VOTING_TOLERANCE + landmark_squared_error(camera, voters[i]));
        if (support > most) {
            most = support;
            best = camera;
        }
    }
    return best;
}

/* One round. The tolerance follows the errors of those that agree, which parallax and blur make larger. While too
 * few agree it widens, since a blend of several motions is steadier than leaping between them. */
static Similarity refined(Similarity camera, Landmark *landmarks, int count, double least_weight, double *tolerance)
{
    const double strictness = 1 / (*tolerance * *tolerance);
    double total = 0;
    double errors = 0;
    double spread = 0;
    double complex place = 0;
    double complex motion = 0;
    double complex product = 0;
    for (Landmark *one = landmarks; one < landmarks + count; one++) {
        const double error = landmark_squared_error(camera, one);
        const double nearness = FFMAX(1 - error * strictness, 0);
        one->is_used = nearness > 0;
        const double weight = one->weight * nearness * nearness;
        total += weight;
        errors += weight * error;
        spread += weight * squared_length(one->place);
        place += weight * one->place;
        motion += weight * one->motion;
        product += weight * one->motion * conj(one->place);
    }
    if (total <= 0)
        return camera;
    *tolerance = av_clipd(total < least_weight ? 2 * *tolerance : DEVIATIONS * sqrt(errors / total), LEAST_TOLERANCE,
                          MOST_TOLERANCE);
    place /= total;
    motion /= total;
    spread = spread / total - squared_length(place);
    return with_change(spread < LEAST_SPREAD * LEAST_SPREAD ? 0 : (product / total - motion * conj(place)) / spread,
                       place, motion);
}

CameraFit fit_camera(Landmark *landmarks, int count)
{
    double total = 0;
    for (int i = 0; i < count; i++) {
        total += landmarks[i].weight;
        landmarks[i].is_used = false;
    }
    if (total <= 0)
        return (CameraFit){NO_MOTION, 0};
    const Landmark *voters[VOTERS];
    choose_voters(landmarks, count, total, voters);
    Similarity camera = most_supported(voters);
    double tolerance = FIRST_TOLERANCE;
    for (int round = 0; round < ROUNDS; round++)
        camera = refined(camera, landmarks, count, LEAST_SHARE * total, &tolerance);
    return (CameraFit){camera, av_clipd((USELESS_TOLERANCE - tolerance) / (USELESS_TOLERANCE - SOUND_TOLERANCE), 0, 1)};
}
