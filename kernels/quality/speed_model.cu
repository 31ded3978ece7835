/* Makes a plane's model from its moments, by Householder's reflections. A block is one warp, with a row of the matrix
 * in each thread's registers. */
#include "speed.cuh"

constexpr int SIZE = SPEED_PATCH;
constexpr double LEAST_EIGENVALUE = 1e-6; /* below which libvmaf calls the matrix singular */

DEVICE double moment(DeviceAddress results, int i, int j)
{
    const int index = larger(i, j) * (larger(i, j) + 1) / 2 + smaller(i, j);
    return static_cast<double>(static_cast<int64_t>(load_64(moment_address(results, block_x(), index)))) *
           SPEED_MOMENT_UNIT;
}

DEVICE void store_double(DeviceAddress array, int index, double value)
{
    const uint64_t bits = double_bits(value);
    store(array + index * sizeof(double), Words2{{static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)}});
}

/* Lets every thread read what each passed. */
DEVICE void publish(double *vector, double own)
{
    barrier();
    vector[thread_x()] = own;
    barrier();
}

/* Several partial sums, so that each does not wait for the last. */
DEVICE double dot(const double *a, const double *b)
{
    double sums[4] = {};
    UNROLL
    for (int i = 0; i < SIZE; i++)
        sums[i % 4] += a[i] * b[i];
    return sums[0] + sums[1] + (sums[2] + sums[3]);
}

KERNEL(KERNEL_NAME, SpeedModelParams, 32, 1)
{
    SHARED(double, mirror, 32);
    SHARED(double, change, 32);
    const DeviceAddress model = params.models + block_x() * sizeof(SpeedModel);
    const int own = smaller(thread_x(), SIZE - 1);
    const bool writes = thread_x() < SIZE;

    double row[SIZE];
    UNROLL
    for (int i = 0; i < SIZE; i++)
        row[i] = moment(params.results, own, i) - moment(params.results, SIZE, own) * moment(params.results, SIZE, i);
    const auto entry = [&](int column) {
        double value = 0;
        UNROLL
        for (int i = 0; i < SIZE; i++)
            value = i == column ? row[i] : value;
        return value;
    };

    UNROLL_BY(1)
    for (int column = 0; column < SIZE - 2; column++) {
        double part = own > column ? entry(column) : 0;
        publish(mirror, part);
        const double lead = mirror[column + 1];
        const double length = square_root(dot(mirror, mirror));
        part += own == column + 1 ? with_sign_of(length, lead) : 0;
        part = length > 0 ? part / square_root(length * (length + absolute(lead))) : 0;
        publish(mirror, part);
        if (writes)
            store_double(model + offsetof(SpeedModel, mirrors), column * SIZE + own, part);

        const double image = dot(row, mirror);
        publish(change, image);
        const double overlap = dot(change, mirror);
        UNROLL
        for (int i = 0; i < SIZE; i++)
            row[i] -= part * change[i] + (image - overlap * part) * mirror[i];
    }

    double *const diagonal = mirror;
    double *const beside = change;
    publish(diagonal, entry(own));
    publish(beside, entry(own - 1));
    if (writes) {
        store_double(model + offsetof(SpeedModel, diagonal), own, diagonal[own]);
        store_double(model + offsetof(SpeedModel, beside), own, beside[own]);
    }

    /* All eigenvalues are above a bound if, with that taken off the diagonal, all leading minors are positive. */
    double minor = 1;
    double earlier = 0;
    bool singular = false;
    UNROLL
    for (int i = 0; i < SIZE; i++) {
        const double next = (diagonal[i] - LEAST_EIGENVALUE) * minor - beside[i] * beside[i] * earlier;
        earlier = minor;
        minor = next;
        singular |= !(minor > 0);
    }
    if (!thread_x())
        store_unsigned<4>(singular_address(params.results, block_x()), singular);
}
