/* A warp takes each step together, for four samples in each thread. A sample that skips ahead sleeps until the warp
 * gets there, and the warp skips too if all its samples do. Slots are in shared memory.
 *
 * All arithmetic is in doubles, although consumer cards are slow at them. With floats, floor(), mod(), eq() and the
 * final truncation would fall on the other side for whole rows and columns.
 */
#include "operations.cuh"
#include "reading.cuh"

#define COUNT FORMULA_THREAD_SAMPLES
#define NEVER 0x7FFFFFFF
#define EACH_OWN(i) UNROLL for (int i = 0; i < COUNT; i++)

struct Samples {
    double hand[COUNT];
    int x[COUNT], y[COUNT];
    int wakes_at[COUNT], steps_left[COUNT];
    double *slots;
};

DEVICE double &slot_of(const Samples &samples, int slot, int i)
{
    return samples.slots[slot * FORMULA_WARP_SAMPLES + i * 32];
}

/* Returns the step to go on with. */
DEVICE int jump(Samples &samples, int code, int at, int target)
{
    const bool repeats = code == CODE_REPEAT;
    bool has_work = false;
    EACH_OWN(i)
    {
        const bool is_awake = samples.wakes_at[i] <= at;
        if (is_awake && repeats) {
            samples.steps_left[i] -= at + 1 - target;
            samples.wakes_at[i] = samples.steps_left[i] > 0 ? 0 : at + 1;
        } else if (is_awake && (code == CODE_SKIP || samples.hand[i] == 0)) {
            samples.wakes_at[i] = target;
        }
        has_work |= samples.wakes_at[i] <= (repeats ? target : at + 1);
    }
    return (vote(has_work) != 0) == repeats ? target : at + 1;
}

/* The code for these is there once. The samples go past it in a ring, since registers cannot be indexed. */
DEVICE void one_by_one(const FormulaParams &params, int code, int place, uint32_t awake, double (&a)[COUNT],
                       double (&b)[COUNT])
{
    UNROLL_BY(1)
    for (int turn = 0; turn < COUNT; turn++) {
        double result = 0;
        if (awake >> turn & 1) {
            if (code == CODE_READ)
                result = read_at(params.sources[place], params.coding, params.interpolates, a[0], b[0]);
            else if (code == CODE_READ_SUM)
                result = read_sum(params.sources[place], a[0], b[0]);
            else
                result = long_operation(code, a[0], b[0]);
        }
        EACH_OWN(i)
        {
            a[i] = i + 1 < COUNT ? a[(i + 1) % COUNT] : result;
            b[i] = b[(i + 1) % COUNT];
        }
    }
}

#define SHORT_OPERATION(name, result) \
    case name:                        \
        EACH_OWN(i)                   \
        a[i] = (result);              \
        break

/* Leaves the results in `a`. */
DEVICE void operate(const FormulaParams &params, const Samples &samples, int code, int place, uint32_t awake,
                    double (&a)[COUNT], double (&b)[COUNT])
{
    switch (code) {
        SHORT_OPERATION(CODE_TAKE, b[i]);
        SHORT_OPERATION(CODE_READ_HERE, read_whole(params.sources[place], params.coding, samples.x[i], samples.y[i]));
        SHORT_OPERATION(CODE_NEGATE, -a[i]);
        SHORT_OPERATION(CODE_ABS, absolute(a[i]));
        SHORT_OPERATION(CODE_SQUARE, product(a[i], a[i]));
        SHORT_OPERATION(CODE_FLOOR, floored(a[i]));
        SHORT_OPERATION(CODE_TRUNC, truncated(a[i]));
        SHORT_OPERATION(CODE_ADD, a[i] + b[i]);
        SHORT_OPERATION(CODE_SUBTRACT, a[i] - b[i]);
        SHORT_OPERATION(CODE_MULTIPLY, product(a[i], b[i]));
        SHORT_OPERATION(CODE_DIVIDE, quotient(a[i], b[i]));
        SHORT_OPERATION(CODE_MIN, a[i] < b[i] ? a[i] : b[i]);
        SHORT_OPERATION(CODE_MAX, a[i] > b[i] ? a[i] : b[i]);
        SHORT_OPERATION(CODE_EQ, a[i] == b[i] ? 1.0 : 0.0);
        SHORT_OPERATION(CODE_GT, a[i] > b[i] ? 1.0 : 0.0);
        SHORT_OPERATION(CODE_GTE, a[i] >= b[i] ? 1.0 : 0.0);
        SHORT_OPERATION(CODE_LT, a[i] < b[i] ? 1.0 : 0.0);
        SHORT_OPERATION(CODE_LTE, a[i] <= b[i] ? 1.0 : 0.0);
    default:
        one_by_one(params, code, place, awake, a, b);
    }
}

DEVICE void run(const FormulaParams &params, DeviceAddress program, Samples &samples)
{
    for (int at = 0;;) {
        const Words4 step = load<Words4>(indexed(program, at, sizeof(FormulaStep)));
        const int code = step.word[0] & 0xFF;
        const bool swapped = step.word[0] & 0xFF00;
        const int operand = step.word[0] >> 16 & 0xFF;
        const int place = step.word[0] >> 24;
        if (code == CODE_END)
            return;
        if (code < CODE_PUT) {
            at = jump(samples, code, at, static_cast<int>(step.word[1]));
            continue;
        }
        uint32_t awake = 0;
        double a[COUNT];
        double b[COUNT];
        EACH_OWN(i)
        {
            const double other =
                operand == NO_SLOT ? double_in(step.word[2], step.word[3]) : slot_of(samples, operand, i);
            a[i] = swapped ? other : samples.hand[i];
            b[i] = swapped ? samples.hand[i] : other;
            awake |= (samples.wakes_at[i] <= at) << i;
        }
        if (code <= CODE_COPY) {
            EACH_OWN(i)
            {
                if (samples.wakes_at[i] <= at)
                    slot_of(samples, place, i) = code == CODE_PUT ? a[i] : b[i];
            }
        } else {
            operate(params, samples, code, place, awake, a, b);
            EACH_OWN(i)
            samples.hand[i] = samples.wakes_at[i] <= at ? a[i] : samples.hand[i];
        }
        at++;
    }
}

/* As a C cast does on x86, codes wrap round where they fill their bytes. At other depths that would give illegal ones.
 */
DEVICE void write_sample(DeviceAddress address, const SampleCoding &coding, double value)
{
    const int code = absolute(value) < 0x1p31 ? static_cast<int>(value) : 0;
    if (coding.bytes == 1)
        store_unsigned<1>(address, code & 0xFF);
    else
        store_unsigned<2>(address, (coding.highest == 0xFFFF ? code & 0xFFFF : clamp(code, 0, coding.highest))
                                       << coding.shift);
}

KERNEL(KERNEL_NAME, FormulaParams, 32 * FORMULA_MAX_WARPS, 2)
{
    SHARED(double, slots, FORMULA_MAX_SLOTS *FORMULA_WARP_SAMPLES);
    const FormulaJob &job = params.jobs[block_y()];
    const int first = (block_x() * params.warps + thread_y()) * FORMULA_WARP_SAMPLES;
    if (first >= job.count)
        return;
    Samples samples;
    samples.slots = slots + thread_y() * params.slots * FORMULA_WARP_SAMPLES + thread_x();
    EACH_OWN(i)
    {
        const uint32_t index = first + i * 32 + thread_x();
        const uint32_t row = index / job.width;
        samples.x[i] = (index - row * job.width) << job.shift_x;
        samples.y[i] = row << job.shift_y;
        samples.hand[i] = 0;
        samples.wakes_at[i] = static_cast<int>(index) < job.count ? 0 : NEVER;
        samples.steps_left[i] = FORMULA_LOOP_STEPS;
        slot_of(samples, SLOT_X, i) = double_from(samples.x[i]);
        slot_of(samples, SLOT_Y, i) = double_from(samples.y[i]);
    }
    run(params, job.program, samples);
    EACH_OWN(i)
    {
        if (samples.wakes_at[i] != NEVER)
            write_sample(indexed(row_address(job.target, samples.y[i] >> job.shift_y), samples.x[i] >> job.shift_x,
                                 job.target.step),
                         params.coding, samples.hand[i]);
    }
}
