/* Replaces a sample by the average of four around it, where that changes it little. */
#include "detail.cuh"

#define RUN (DEBAND_TILE_SAMPLES / WARP_LANES)
#define SHARED_BYTES (32 << 10) /* so that two blocks fit a Turing multiprocessor */
#define BANK_ROW_BYTES 128

struct Verdict {
    int own, average;
    bool is_flat;
};

/* at(x, y) is the code at that distance. */
template <typename Reader>
DEVICE Verdict judge(int x, int y, int threshold, bool by_average, Reader at)
{
    const int own = at(0, 0);
    const int a = at(x, y), b = at(-x, y), c = at(x, -y), d = at(-x, -y);
    const int average = (a + b + c + d + 2) >> 2;
    const int low = by_average ? average : smaller(smaller(a, b), smaller(c, d));
    const int high = by_average ? average : larger(larger(a, b), larger(c, d));
    return {own, average, high - own < threshold && own - low < threshold};
}

/* Writes the thread's runs, given decide(distance across, distance down, sample, y). */
template <int Bytes, typename Decide>
DEVICE void deband_runs(const DetailParams &params, const DetailJob &job, int first, int top, Decide decide)
{
    const int pattern_samples = DEBAND_PATTERN_SIDE << job.channel_shift;
    first += thread_x() % WARP_LANES * RUN;
    const DeviceAddress pattern =
        params.table + job.settings.deband.pattern + (first & (pattern_samples - 1)) * sizeof(uint32_t);
    const int end = first < row_samples(job) ? smaller(top + DEBAND_TILE_ROWS(Bytes), job.rows) : 0;
    UNROLL_BY(1)
    for (int y = top + thread_x() / WARP_LANES; y < end; y += DETAIL_WARPS) {
        const Words4 offsets =
            load<Words4>(indexed(pattern, y & (DEBAND_PATTERN_SIDE - 1), pattern_samples * sizeof(uint32_t)));
        uint32_t samples[RUN];
        UNROLL
        for (int i = 0; i < RUN; i++) {
            const Verdict verdict = decide(offsets.word[i] & 0xFFFF, offsets.word[i] >> 16, first + i, y);
            samples[i] = (verdict.is_flat ? verdict.average : verdict.own) << (Bytes == 1 ? 0 : params.quantiser.shift);
        }
        write_run(job, first, y, make_run<Bytes>(samples));
    }
}

/* For a long reach, and for coupled components. */
template <int Bytes>
DEVICE void deband_from_memory(const DetailParams &params, const DetailJob &job, int first, int top)
{
    const DebandSettings &deband = job.settings.deband;
    deband_runs<Bytes>(params, job, first, top, [&](int across, int down, int sample, int y) {
        SampleGrid own = job.source;
        own.address += (sample & ((1 << job.channel_shift) - 1)) * Bytes;
        Verdict verdict = {};
        bool all_flat = true;
        UNROLL_BY(1)
        for (int i = 0; i < larger(deband.coupled_count, 1); i++) {
            /* Field by field, or clang copies all the parameters to local memory. */
            const SampleGrid &coupled = params.components[i];
            const SampleGrid grid =
                deband.coupled_count ? SampleGrid{coupled.address, coupled.pitch, coupled.step} : own;
            const Verdict one = judge(across, down, deband.thresholds[i], deband.by_average, [&](int right, int below) {
                return nearest_sample(params, job, grid, (sample >> job.channel_shift) + right, y + below) >>
                       params.quantiser.shift;
            });
            if (grid.address == own.address)
                verdict = one;
            all_flat &= one.is_flat;
        }
        verdict.is_flat = all_flat;
        return verdict;
    });
}

template <int Bytes, typename Sample>
DEVICE void deband_tile(const DetailParams &params, const DetailJob &job, uint32_t *shared, int first, int top)
{
    const DebandSettings &deband = job.settings.deband;
    const int margin = (deband.reach * job.source.step + 3) & ~3;
    const int bytes = smaller(DEBAND_TILE_SAMPLES, (row_samples(job) - first + RUN - 1) & -RUN) * Bytes + 2 * margin;
    /* With whole rows of banks, only the distance across can make two lanes collide. */
    const int pitch = (bytes + BANK_ROW_BYTES - 1) & -BANK_ROW_BYTES;
    const int rows = smaller(DEBAND_TILE_ROWS(Bytes), job.rows - top) + 2 * deband.reach;
    if (deband.coupled_count || pitch * smaller(rows, SHARED_BYTES / BANK_ROW_BYTES + 1) > SHARED_BYTES) {
        deband_from_memory<Bytes>(params, job, first, top);
        return;
    }

    for (int byte = thread_x() % WARP_LANES * 4; byte < bytes; byte += WARP_LANES * 4) {
        const WordColumn column = word_column(job, first * Bytes - margin + byte);
        UNROLL_BY(6)
        for (int row = thread_x() / WARP_LANES; row < rows; row += DETAIL_WARPS) {
            const uint32_t word = load_word(job, column, top - deband.reach + row);
            shared[static_cast<uint32_t>(row * pitch + byte) / 4] =
                Bytes == 1 ? word : (word & params.mask) >> params.quantiser.shift;
        }
    }
    barrier();

    const uint8_t *const staged = reinterpret_cast<const uint8_t *>(shared);
    const int origin = (deband.reach - top) * pitch + margin - first * Bytes;
    const int step = job.source.step;
    const int threshold = deband.thresholds[0];
    const auto run = [&](bool by_average) {
        deband_runs<Bytes>(params, job, first, top, [&](int across, int down, int sample, int y) {
            const uint8_t *const own = staged + (origin + y * pitch + sample * Bytes);
            return judge(across * step, down * pitch, threshold, by_average, [&](int right, int below) {
                Sample value;
                __builtin_memcpy(&value, __builtin_assume_aligned(own + right + below, Bytes), Bytes);
                return value;
            });
        });
    };
    if (deband.by_average)
        run(true);
    else
        run(false);
}

KERNEL(KERNEL_NAME, DetailParams, DETAIL_THREADS, 5)
{
    SHARED(uint32_t, shared, SHARED_BYTES / 4);
    run_tile(params, [&](const DetailJob &job, int first, int top) {
        if (params.quantiser.bytes == 1)
            deband_tile<1, uint8_t>(params, job, shared, first, top);
        else
            deband_tile<2, uint16_t>(params, job, shared, first, top);
    });
}
