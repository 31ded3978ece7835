/* What the kernels for wide blurs share. They filter down the columns, for samples of SAMPLE_BYTES, and write each
 * column as a row, so a second launch does the other direction and turns the picture back. A thread takes four
 * samples of a row, in one segment of the tile. */
#pragma once

#include "detail.cuh"

#define QUAD 4
#define TILE_QUADS (COLUMNS_TILE_SAMPLES / QUAD)

using Quad = Run<SAMPLE_BYTES, QUAD>;

DEVICE int own_quad()
{
    return static_cast<uint32_t>(thread_x()) % TILE_QUADS;
}

DEVICE int own_segment()
{
    return static_cast<uint32_t>(thread_x()) / TILE_QUADS;
}

/* A quad in each row of the source. */
struct Column {
    DeviceAddress address;
    int pitch, rows;
    bool mirrors;
};

DEVICE Column column_at(const DetailJob &job, int first, bool mirrors)
{
    return {byte_address(job.source, first * SAMPLE_BYTES, 0), job.source.pitch, job.rows, mirrors};
}

/* The rows from `top` on, which may be outside the picture. That has at least as many, so they meet only one edge. */
template <int Rows>
DEVICE void load_quads(Quad (&quads)[Rows], const Column &column, int top)
{
    const auto load_each = [&](auto row_of) {
        UNROLL
        for (int i = 0; i < Rows; i++)
            quads[i] = load_run<SAMPLE_BYTES, QUAD>(indexed(column.address, row_of(top + i), column.pitch));
    };
    if (static_cast<uint32_t>(top) <= static_cast<uint32_t>(column.rows - Rows)) {
        const DeviceAddress start = indexed(column.address, top, column.pitch);
        UNROLL
        for (int i = 0; i < Rows; i++)
            quads[i] = load_run<SAMPLE_BYTES, QUAD>(indexed(start, i, column.pitch));
    } else if (!column.mirrors) {
        load_each([&](int y) { return inside(y, column.rows); });
    } else {
        if (top < -column.rows || top + Rows > 2 * column.rows)
            top = mirror_phase(top + column.rows, column.rows) - column.rows;
        load_each([&](int y) { return mirrored(larger(y, -1 - y), column.rows); });
    }
}

/* Calls work(quads, top row) for the batches from `top` on that start above `bottom`, while the next is loaded. */
template <typename Work>
DEVICE void each_batch(const Column &column, int top, int bottom, int stride, Work work)
{
    struct Batch {
        Quad rows[COLUMNS_BATCH];
    } next;
    if (top < bottom)
        load_quads(next.rows, column, top);
    UNROLL_BY(1)
    for (; top < bottom; top += stride) {
        const Batch batch = next;
        if (top + stride < bottom)
            load_quads(next.rows, column, top + stride);
        work(batch.rows, top);
    }
}

/* See raw_sample(). */
DEVICE Floats4 samples_of(const DetailParams &params, const Quad &quad)
{
    Floats4 samples;
    UNROLL
    for (int i = 0; i < QUAD; i++)
        samples.value[i] = raw_sample(run_sample(quad, i, params.mask));
    return samples;
}

/* Negative, so that adding to it takes no instruction. */
DEVICE Floats4 zero_quad()
{
    return {{-0.0F, -0.0F, -0.0F, -0.0F}};
}

DEVICE void add_weighted(Floats4 &sum, const Floats4 &quad, float weight)
{
    UNROLL
    for (int i = 0; i < QUAD; i++)
        sum.value[i] += quad.value[i] * weight;
}

/* With these added, a float's bits hold the nearest code where pack_codes() takes it from. */
DEVICE Floats4 rounding_terms()
{
    const float term = as_float(row_term<SAMPLE_BYTES>(Quantiser{}, 0));
    return {{term, term, term, term}};
}

template <int Channels>
DEVICE void write_pixels_as_rows(const DetailParams &params, const DetailJob &job, int first, int top,
                                 const Floats4 (&codes)[COLUMNS_BATCH])
{
    constexpr int count = COLUMNS_BATCH * Channels * SAMPLE_BYTES < 16 ? COLUMNS_BATCH * Channels : 16 / SAMPLE_BYTES;
    const int y = static_cast<uint32_t>(first) / Channels;
    const auto write_each = [&](auto write) {
        UNROLL
        for (int pixel = 0; pixel < QUAD / Channels; pixel++) {
            UNROLL
            for (int row = 0; row < COLUMNS_BATCH; row += count / Channels) {
                Rounded piece[count];
                UNROLL
                for (int i = 0; i < count; i++)
                    piece[i] = {as_bits(codes[row + i / Channels].value[pixel * Channels + i % Channels])};
                write(pixel, row, pack_codes<SAMPLE_BYTES>(piece, params.quantiser.shift));
            }
        }
    };
    if (job.others.address || y + QUAD / Channels > job.width || top + COLUMNS_BATCH > job.rows) {
        write_each([&](int pixel, int row, const Run<SAMPLE_BYTES, count> &run) {
            if (y + pixel < job.width && top + row < job.rows)
                write_run(job, (top + row) * Channels, y + pixel, run);
        });
        return;
    }
    const DeviceAddress corner = byte_address(job.target, top * Channels * SAMPLE_BYTES, y);
    write_each([&](int pixel, int row, const Run<SAMPLE_BYTES, count> &run) {
        store_run(indexed(corner, pixel, job.target.pitch) + row * Channels * SAMPLE_BYTES, run);
    });
}

/* The codes are those of a quad in each row from `top` on. They include rounding_terms(), and need no clamping. */
DEVICE void write_as_rows(const DetailParams &params, const DetailJob &job, int first, int top,
                          const Floats4 (&codes)[COLUMNS_BATCH])
{
    if (job.channel_shift == 0)
        write_pixels_as_rows<1>(params, job, first, top, codes);
    else if (job.channel_shift == 1)
        write_pixels_as_rows<2>(params, job, first, top, codes);
    else
        write_pixels_as_rows<4>(params, job, first, top, codes);
}
