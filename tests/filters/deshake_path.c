/* The host's part of deshake_cuvf, on paths that are too long to draw. */
#include <math.h>

#include "engine/steady/camera_fit.h"
#include "engine/steady/framing.h"
#include "tests/support/check.h"

#define CORNER (960 + 540 * I)

static const PathLimits limits = {25, CORNER, 192, 108, 0.1, 0.01};

/* The slope of the sum that smoothing.h states, along one frame of the path. */
static double slope_of_cost(const Smoothing *problem, const double *smooth, int frame)
{
    double costs[2] = {0};
    for (int side = 0; side < 2; side++) {
        double line[MOST_LOOK_AHEAD + 3] = {problem->settled[1], problem->settled[0]};
        double *path = line + 2;
        for (int i = 0; i < problem->count; i++) {
            path[i] = smooth[i] + (i == frame) * (side - 0.5);
            costs[side] += problem->weights[i] * pow(path[i] - problem->shaky[i], 2);
            if (i + problem->settled_count >= 1)
                costs[side] += pow(problem->time * (path[i] - path[i - 1] - problem->pan), 2);
            if (i + problem->settled_count >= 2)
                costs[side] += pow(problem->time, 4) * pow(path[i] - 2 * path[i - 1] + path[i - 2], 2);
        }
    }
    return costs[1] - costs[0];
}

/* The sum is convex, so it is least where no frame can lower it. */
TEST(the_smooth_path_has_the_least_cost_within_its_reach)
{
    enum { COUNT = 30 };
    static const double reaches[] = {0.5, 4, 9, 1000};
    double shaky[COUNT];
    double weights[COUNT];
    double smooth[COUNT];
    for (int i = 0; i < COUNT; i++) {
        shaky[i] = 3 * sin(i * i) + 4 * FFMAX(i - 12, 0);
        weights[i] = 1 - i / 40.0;
    }
    EACH(reach, reaches) {
        for (int settled = 0; settled <= SETTLED_FRAMES; settled++) {
            trying("reach %g, %d settled", *reach, settled);
            const Smoothing problem = {shaky, weights, COUNT, (const double[]){0.3, 0.1}, settled, 4, 0.5, *reach};
            smooth_path(&problem, smooth);
            for (int i = 0; i < COUNT; i++) {
                const double offset = smooth[i] - shaky[i];
                const double slope = slope_of_cost(&problem, smooth, i) / pow(problem.time, 4);
                CHECK_AT_MOST(fabs(offset), *reach + 1e-9);
                CHECK_AT_MOST(fabs(offset) < *reach - 1e-9 ? fabs(slope) : slope * copysign(1, offset), 0.01);
            }
        }
    }
}

typedef Similarity Pose(int frame); /* from the frame to the scene */

typedef struct Outcome {
    Similarity correction;
    double zoom;
} Outcome;

static const Outcome *outcomes_of(Pose *pose, int count)
{
    CameraPath *path = scratch(sizeof(*path));
    Outcome *outcomes = scratch(count * sizeof(*outcomes));
    Framing framing = {0};
    Corrections plan;
    for (int n = 0; n < count; n++) {
        for (int i = (int)path->known; i < FFMIN(n + limits.look_ahead, count); i++)
            path_add(path, (CameraStep){similarity_chain(pose(i), similarity_inverse(pose(i + 1))), i == count - 1});
        path_advance(path, &limits, &plan);
        outcomes[n] = (Outcome){plan.at[0], framing_advance(&framing, &plan, CORNER, &(ZoomLimits){1.15, 3e-4, 0})};
    }
    return outcomes;
}

static Similarity eased_pan(int frame)
{
    return (Similarity){1, 1000 * tanh((frame - 150) / 40.0)};
}

TEST(a_smooth_pan_that_starts_and_stops_is_not_corrected)
{
    const Outcome *outcomes = outcomes_of(eased_pan, 300);
    for (int n = 0; n < 300; n++)
        CHECK(outcomes[n].correction.shift == 0 && outcomes[n].zoom == 1);
}

static Similarity slow_sway(int frame)
{
    return (Similarity){1, 20 * sin(frame * 0.2)};
}

/* It has to beat a plain mean over as many frames on each side, which leaves 18%. */
TEST(a_sway_without_any_tremor_is_taken_out)
{
    const Outcome *outcomes = outcomes_of(slow_sway, 200);
    for (int n = 30; n < 170; n++)
        CHECK_AT_MOST(cabs(outcomes[n].correction.shift + slow_sway(n).shift),
                      20 * fabs(sin(0.1 * 51) / (51 * sin(0.1))));
}

static Similarity even_roll(int frame)
{
    return (Similarity){cexp(frame * 0.2 * I), 0};
}

static Similarity shaky_roll(int frame)
{
    return (Similarity){even_roll(frame).factor * cexp(0.01 * sin(frame * 1.3) * I), 0};
}

TEST(a_roll_is_followed_through_whole_turns)
{
    const Outcome *outcomes = outcomes_of(shaky_roll, 200);
    for (int n = 25; n < 175; n++)
        CHECK_AT_MOST(cabs(outcomes[n].correction.factor * shaky_roll(n).factor - even_roll(n).factor), 5e-4);
}

static Similarity shaky_whip(int frame)
{
    return (Similarity){1, 80 * av_clip(frame - 60, 0, 30) + 10 * sin(frame * 1.3)};
}

TEST(a_whip_pan_is_followed_within_the_limit)
{
    const Outcome *outcomes = outcomes_of(shaky_whip, 200);
    for (int n = 0; n < 200; n++)
        CHECK_AT_MOST(cabs(outcomes[n].correction.shift), limits.across + 1e-9);
    CHECK_NEAR(creal(outcomes[150].correction.shift + shaky_whip(150).shift), 80 * 30, 1);
}

static Similarity passing_shake(int frame)
{
    return (Similarity){1, frame > 100 && frame < 200 ? 15 * sin(frame * 1.3) : 0};
}

TEST(the_zoom_comes_and_goes_slowly_with_the_shake)
{
    const Outcome *outcomes = outcomes_of(passing_shake, 600);
    for (int n = 1; n < 600; n++)
        CHECK_AT_MOST(fabs(outcomes[n].zoom - outcomes[n - 1].zoom), 3e-4 + 1e-12);
    CHECK_EQUAL(outcomes[70].zoom, 1);
    CHECK_NEAR(outcomes[190].zoom, 960.0 / (960 - 15), 2e-3);
    CHECK_EQUAL(outcomes[599].zoom, 1);
    CHECK_AT_MOST(cabs(outcomes[599].correction.shift), 0);
}

TEST(the_fit_ignores_what_moves_otherwise)
{
    enum { COLUMNS = 20, COUNT = COLUMNS * 12 };
    const Similarity camera = {1.004 * cexp(0.02 * I), 5.3 - 2.1 * I};
    Landmark landmarks[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int row = i / COLUMNS;
        const double complex place = 16 * (i % COLUMNS - 10 + (row - 6.0) * I);
        /* A third are on one subject, a quarter are wrong, and so the camera has well under half. */
        const double complex motion = i % COLUMNS < 7 ? 3 + I
                                      : i % 5 < 2     ? 9 * cexp((double)i * i * I)
                                                      : similarity_apply(camera, place) - place;
        landmarks[i] = (Landmark){place, motion + 0.05 * cexp(7.0 * i * i * I), 1};
    }
    const CameraFit fit = fit_camera(landmarks, COUNT, 160 + 96 * I);
    const Similarity found = fit.motion;
    CHECK_EQUAL(fit.trust, 1);
    CHECK_AT_MOST(cabs(found.shift - camera.shift), 0.02);
    CHECK_AT_MOST(cabs(found.factor - camera.factor) * 160, 0.03);

    for (int i = 0; i < COUNT; i++)
        landmarks[i].motion = 20 * sin(i) * cexp((double)i * i * I);
    CHECK_EQUAL(fit_camera(landmarks, COUNT, 160 + 96 * I).trust, 0);
}

/* A pinhole camera turns about its upright axis, and the edges move almost twice as far as the centre. */
TEST(a_turn_with_a_wide_lens_is_a_shift_and_no_zoom)
{
    enum { COLUMNS = 30, ROWS = 17, COUNT = COLUMNS * ROWS };
    const double focal_length = 260;
    const double turn = 0.01;
    Landmark landmarks[COUNT];
    double complex mean = 0;
    for (int i = 0; i < COUNT; i++) {
        const int row = i / COLUMNS;
        const double x = 16 * (i % COLUMNS - 14.5);
        const double y = 16 * (row - 8.0);
        const double depth = focal_length * cos(turn) - x * sin(turn);
        const double complex seen = (x * cos(turn) + focal_length * sin(turn) + y * I) * focal_length / depth;
        landmarks[i] = (Landmark){x + y * I, seen - (x + y * I), x < 0 ? 1 : 0.6};
        mean += landmarks[i].motion / COUNT;
    }
    const CameraFit fit = fit_camera(landmarks, COUNT, 240 + 136 * I);
    CHECK_AT_MOST(cabs(fit.motion.shift - mean), 0.02);
    CHECK_AT_MOST(cabs(fit.motion.factor - 1) * 240, 0.05);
}
