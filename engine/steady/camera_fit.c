/* Pairs of landmarks each propose a motion. The one with most support is refined by least squares, in which a landmark
 * counts for less the further off it is (Tukey's biweight).
 *
 * When a camera with a wide lens turns, the picture's edges move faster than its centre. Unless that keystone is fitted
 * too, only one side agrees, and the turn is taken for a zoom. */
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
#define LEAST_SHARE 0.3       /* of the weight, that the fit should rest on */
#define DEVIATIONS 2.7        /* in the tolerance */
#define LEAST_SPREAD 12.0     /* of landmarks that tell a rotation or a zoom */
#define WIDEST_LENS 3.0       /* the square of the tangent of half the diagonal's angle: 120 degrees */
#define KEYSTONE_DAMPING 1e-3 /* for landmarks that cover too little of the picture to tell it */
#define MOST_CHANGE 0.25      /* of the factor: the search cannot match windows that differ by more */

typedef struct Fitting {
    Similarity camera;
    double complex keystone; /* adds place * dot(keystone, place) to the motion */
    double tolerance;
    double radius_squared; /* of the picture's corner */
} Fitting;

/* Weighted sums. Two names make the first times the conjugate of the second. The bends are what a keystone across and
 * one down add to a motion: place * x and place * y. */
typedef struct Moments {
    double weight, errors, place_place, bend_place[2], bend_bend[2][2], motion_bend[2];
    double complex place, motion, bend[2], motion_place;
} Moments;

static double dot(double complex a, double complex b)
{
    return creal(a) * creal(b) + cimag(a) * cimag(b);
}

static double complex miss(Similarity camera, const Landmark *landmark)
{
    return (camera.factor - 1) * landmark->place + camera.shift - landmark->motion;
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
            support += 1 / (VOTING_TOLERANCE * VOTING_TOLERANCE + squared_length(miss(camera, voters[i])));
        if (support > most) {
            most = support;
            best = camera;
        }
    }
    return best;
}

static double squared_error(const Fitting *fitting, const Landmark *landmark)
{
    return squared_length(miss(fitting->camera, landmark) + landmark->place * dot(fitting->keystone, landmark->place));
}

static Moments moments_of_those_that_agree(const Fitting *fitting, Landmark *landmarks, int count)
{
    const double strictness = 1 / (fitting->tolerance * fitting->tolerance);
    Moments sums = {0};
    for (Landmark *one = landmarks; one < landmarks + count; one++) {
        one->squared_error = squared_error(fitting, one);
        const double nearness = 1 - one->squared_error * strictness;
        if (!(one->is_used = nearness > 0))
            continue;
        const double weight = one->weight * nearness * nearness;
        const double along[] = {creal(one->place), cimag(one->place)};
        const double distance = weight * squared_length(one->place);
        const double complex product = weight * one->motion * conj(one->place);
        sums.weight += weight;
        sums.errors += weight * one->squared_error;
        sums.place += weight * one->place;
        sums.motion += weight * one->motion;
        sums.place_place += distance;
        sums.motion_place += product;
        for (int i = 0; i < 2; i++) {
            sums.bend[i] += weight * along[i] * one->place;
            sums.bend_place[i] += along[i] * distance;
            sums.motion_bend[i] += along[i] * creal(product);
            for (int k = 0; k < 2; k++)
                sums.bend_bend[i][k] += along[i] * along[k] * distance;
        }
    }
    return sums;
}

static void solve(Fitting *fitting, const Moments *sums)
{
    const double complex place = sums->place / sums->weight;
    const double complex motion = sums->motion / sums->weight;
    const double spread = sums->place_place / sums->weight - squared_length(place);
    if (spread < LEAST_SPREAD * LEAST_SPREAD) {
        fitting->camera = (Similarity){1, motion};
        fitting->keystone = 0;
        return;
    }
    /* What a similarity can follow is taken from both the motion and the bends, and the rest are compared. */
    const double complex motion_slope = (sums->motion_place / sums->weight - motion * conj(place)) / spread;
    double complex bend[2];
    double complex slope[2];
    double shared[2];
    double own[2][2];
    for (int i = 0; i < 2; i++) {
        bend[i] = sums->bend[i] / sums->weight;
        slope[i] = (sums->bend_place[i] / sums->weight - bend[i] * conj(place)) / spread;
        shared[i] = sums->motion_bend[i] / sums->weight - dot(motion, bend[i]) - dot(motion_slope, slope[i]) * spread;
        for (int k = 0; k <= i; k++)
            own[i][k] = sums->bend_bend[i][k] / sums->weight - dot(bend[i], bend[k]) - dot(slope[i], slope[k]) * spread;
        own[i][i] += KEYSTONE_DAMPING * fitting->radius_squared * fitting->radius_squared;
    }
    double complex keystone =
        (own[1][1] * shared[0] - own[1][0] * shared[1] + (own[0][0] * shared[1] - own[1][0] * shared[0]) * I) /
        (own[0][0] * own[1][1] - own[1][0] * own[1][0]);
    const double most = WIDEST_LENS * cabs(motion) / fitting->radius_squared;
    keystone *= cabs(keystone) > most ? most / cabs(keystone) : 1;
    fitting->keystone = keystone;
    fitting->camera = with_change(motion_slope - creal(keystone) * slope[0] - cimag(keystone) * slope[1], place,
                                  motion - creal(keystone) * bend[0] - cimag(keystone) * bend[1]);
}

/* The tolerance follows the errors of those that agree, which parallax and blur make larger. While too few agree it
 * widens, since a blend of several motions is steadier than leaping between them. */
static void refine(Fitting *fitting, Landmark *landmarks, int count, double least_weight)
{
    const Moments sums = moments_of_those_that_agree(fitting, landmarks, count);
    const double tolerance =
        sums.weight < least_weight ? 2 * fitting->tolerance : DEVIATIONS * sqrt(sums.errors / sums.weight);
    fitting->tolerance = av_clipd(tolerance, LEAST_TOLERANCE, MOST_TOLERANCE);
    if (sums.weight > 0)
        solve(fitting, &sums);
}

CameraFit fit_camera(Landmark *landmarks, int count, double complex corner)
{
    double total = 0;
    for (int i = 0; i < count; i++) {
        total += landmarks[i].weight;
        landmarks[i].is_used = false;
        landmarks[i].squared_error = INFINITY;
    }
    if (total <= 0)
        return (CameraFit){NO_MOTION, 0};
    const Landmark *voters[VOTERS];
    choose_voters(landmarks, count, total, voters);
    Fitting fitting = {most_supported(voters), .tolerance = FIRST_TOLERANCE, .radius_squared = squared_length(corner)};
    for (int round = 0; round < ROUNDS; round++)
        refine(&fitting, landmarks, count, LEAST_SHARE * total);
    /* A shift can undo only the keystone's mean over the picture. */
    fitting.camera.shift +=
        (creal(fitting.keystone) * pow(creal(corner), 2) + cimag(fitting.keystone) * pow(cimag(corner), 2) * I) / 3;
    return (CameraFit){fitting.camera,
                       av_clipd((USELESS_TOLERANCE - fitting.tolerance) / (USELESS_TOLERANCE - SOUND_TOLERANCE), 0, 1)};
}
