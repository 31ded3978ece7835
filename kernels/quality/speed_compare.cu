/* Adds up how the weighted entropies of the two pictures' patches differ. A block has a warp for each picture, and a
 * thread of each for a patch. */
#include "speed.cuh"

constexpr int SIZE = SPEED_PATCH;
constexpr int MODEL_VALUES = sizeof(SpeedModel) / sizeof(double);

struct Estimate {
    float variance, entropy;
};

/* How many times the model's variance the patch has. */
DEVICE double variance_of(double (&patch)[SIZE], const SpeedModel &model)
{
    UNROLL
    for (int step = 0; step < SIZE - 2; step++) {
        double sums[2] = {};
        UNROLL
        for (int i = 0; i < SIZE; i++) {
            if (i > step)
                sums[i % 2] += model.mirrors[step][i] * patch[i];
        }
        const double along = sums[0] + sums[1];
        UNROLL
        for (int i = 0; i < SIZE; i++) {
            if (i > step)
                patch[i] -= along * model.mirrors[step][i];
        }
    }

    double sum = 0;
    double rest = 0;
    double inverse_pivot = 0;
    UNROLL
    for (int i = 0; i < SIZE; i++) {
        const double factor = model.beside[i] * inverse_pivot;
        inverse_pivot = 1 / (model.diagonal[i] - factor * model.beside[i]);
        rest = patch[i] - factor * rest;
        sum += rest * rest * inverse_pivot;
    }
    return sum / SIZE;
}

/* It goes by the determinant of variance * covariance + noise, which is the product of that matrix's pivots. */
DEVICE float entropy_of(double variance, double noise, const SpeedModel &model)
{
    float entropy = SPEED_UNIT_ENTROPY;
    double pivot = 1;
    UNROLL_BY(1)
    for (int i = 0; i < SIZE; i++) {
        const double beside = variance * model.beside[i];
        pivot = variance * model.diagonal[i] + noise - beside * beside / pivot;
        entropy += fast_log2(static_cast<float>(pivot));
    }
    return entropy;
}

KERNEL(KERNEL_NAME, SpeedCompareParams, 64, 1)
{
    SHARED(SpeedModel, models, 2);
    SHARED(Estimate, estimates, 64);
    const int channel = block_y();
    if (load_64(singular_address(params.results, 2 * channel)))
        return;

    const int plane = 2 * channel + thread_y();
    double *const values = reinterpret_cast<double *>(&models[thread_y()]);
    UNROLL
    for (int i = thread_x(); i < MODEL_VALUES + thread_x(); i += 32) {
        if (i < MODEL_VALUES)
            values[i] = as_double(load_64(params.models + (plane * MODEL_VALUES + i) * sizeof(double)));
    }

    const int across = params.detail.width / SPEED_PATCH_SIDE;
    const int patches = across * (params.detail.height / SPEED_PATCH_SIDE);
    const int number = block_x() * 32 + thread_x();
    const int left = number % across * SPEED_PATCH_SIDE;
    const int top = smaller(number, patches - 1) / across * SPEED_PATCH_SIDE;
    double patch[SIZE];
    UNROLL
    for (int i = 0; i < SIZE; i++)
        patch[i] =
            load_float(value_address(params.detail, plane, left + i % SPEED_PATCH_SIDE, top + i / SPEED_PATCH_SIDE));
    barrier();

    const double variance = variance_of(patch, models[thread_y()]);
    estimates[thread_y() * 32 + thread_x()] = {static_cast<float>(variance),
                                               entropy_of(variance, params.noise, models[thread_y()])};
    barrier();
    if (thread_y())
        return;

    const Estimate reference = estimates[thread_x()];
    const Estimate distorted = estimates[32 + thread_x()];
    const auto weight = [&](float share) {
        return fast_log2(1 + ((1 - share) * reference.variance + share * distorted.variance));
    };
    /* Unfused, so that equal pictures differ by exactly 0. */
    const float difference = magnitude(product(reference.entropy, weight(params.distorted_shares[0])) -
                                       product(distorted.entropy, weight(params.distorted_shares[1])));
    const bool counts = number < patches && larger(reference.entropy, distorted.entropy) >= params.faintest;
    const float sum = sum_of_lanes<32>(counts ? difference : 0);
    if (!thread_x())
        atomic_add(params.results + offsetof(SpeedResults, differences) + channel * sizeof(uint64_t),
                   static_cast<uint64_t>(sum / SPEED_SCORE_UNIT));
}
