/* The warps of a chain that fetch its first layer's input, and take its last one's output through the steps to memory.
 * Each has half of a row's columns, in every second group. */
#pragma once

#include "chain_rows.cuh"

static constexpr int group_stride = movers / 2;
static constexpr int operand_lead = 3; /* rows that the cache is asked for ahead */
static constexpr int own_cells = (groups + group_stride - 1) / group_stride;

/* A lane's cells of one row after another, in global memory. */
struct Cursor {
    DeviceAddress address;
    uint32_t wanted; /* a bit for each cell */
};

/* `y` may lie above the map. */
DEVICE Cursor cursor_at(const MapView &map, int group, int x, int y)
{
    Cursor cursor = {cell_address(map, group, x, 0) + static_cast<int64_t>(y) * map.row_step, 0};
    UNROLL
    for (int i = 0; i < own_cells; i++)
        cursor.wanted |= (has_column(map, x) && group + i * group_stride < groups_of(map)) << i;
    return cursor;
}

DEVICE DeviceAddress address_of(const MapView &map, const Cursor &cursor, int cell)
{
    return indexed(cursor.address, cell * group_stride, map.group_step);
}

struct Fetcher {
    Cursor cursor;
    SharedAddress cell; /* in the ring's first row */
    int slot, y, end;
    uint32_t filled; /* a bit for each cell that the first layer reads */
    uint32_t rim;    /* the same as `wanted`, for the lanes that also take the two columns past a strip's 64 */
};

DEVICE Fetcher fetcher_at(const ChainParams &params, SharedAddress cell, int group, int x, int y, int rows)
{
    const int read = params.links[0].in_groups > narrow_groups ? groups : narrow_groups;
    Fetcher fetcher = {
        cursor_at(params.in, group, x, y), cell, 0, y, y + rows, 0, cursor_at(params.in, group, x + 32, y).wanted};
    UNROLL
    for (int i = 0; i < own_cells; i++)
        fetcher.filled |= (group + i * group_stride < read) << i;
    return fetcher;
}

DEVICE void fetch_row(const MapView &in, Fetcher &fetcher, bool takes_rim)
{
    const uint32_t in_row = has_row(in, fetcher.y) ? ~0U : 0;
    const uint32_t filled = fetcher.y++ < fetcher.end ? fetcher.filled : 0;
    const auto place = [&](int cell) { return fetcher.cell + fetcher.slot + cell * group_stride * group_bytes; };
    Words4 cells[own_cells] = {}, rims[own_cells] = {};
    UNROLL
    for (int i = 0; i < own_cells; i++) {
        const DeviceAddress from = address_of(in, fetcher.cursor, i);
        if (filled >> i & 1)
            cells[i] = start_copy(place(i), from, (fetcher.cursor.wanted & in_row) >> i & 1);
        if (takes_rim && filled >> i & 1)
            rims[i] = start_copy(place(i) + pixel_offset(32), from + 32 * CELL_BYTES, (fetcher.rim & in_row) >> i & 1);
    }
    UNROLL
    for (int i = 0; i < own_cells; i++) {
        if (filled >> i & 1)
            land_copy(place(i), cells[i]);
        if (takes_rim && filled >> i & 1)
            land_copy(place(i) + pixel_offset(32), rims[i]);
    }
    end_copies();
    fetcher.cursor.address += in.row_step;
    fetcher.slot = next_slot(fetcher.slot, ring_rows);
}

struct Writer {
    Cursor cursor;
    int group; /* of the first cell */
    DeviceAddress operand_row;
    uint32_t operand_offsets[own_cells];
};

/* Lanes and cells that have no output read the operand of one that has, so that no load needs a test. */
DEVICE Writer writer_at(const Ending &ending, int group, int x, int y, bool has_output)
{
    Writer writer = {cursor_at(ending.out, group, x, y), group, 0, {}};
    writer.cursor.wanted = has_output ? writer.cursor.wanted : 0;
    if (!ending.operand_repeat)
        return writer;
    writer.operand_row = cell_address(ending.operand, 0, smaller(x, ending.out.area.right - 1), y);
    UNROLL
    for (int i = 0; i < own_cells; i++) {
        const int own = smaller(group + i * group_stride, groups_of(ending.out) - 1);
        writer.operand_offsets[i] = operand_group(ending, own) * ending.operand.group_step;
    }
    return writer;
}

DEVICE void request_operands(const Ending &ending, Writer &writer, Words4 (&operands)[own_cells], bool looks_ahead)
{
    UNROLL
    for (int i = 0; i < own_cells; i++) {
        const DeviceAddress address = writer.operand_row + writer.operand_offsets[i];
        operands[i] = load<Words4>(address);
        prefetch(indexed(address, looks_ahead ? operand_lead : 0, ending.operand.row_step));
    }
    writer.operand_row += ending.operand.row_step;
}

DEVICE void run_gate(const ChainParams &params, Batch<own_cells> &batch)
{
    const Ending &ending = params.ending;
    UNROLL
    for (int k = 0; k < own_cells; k++) {
        const Cell offsets = load_constants(ending.constants, batch.groups[k] * ending.step_count + params.gate_step);
        const Cell others = unpacked(batch.others[k]);
        EACH_CHANNEL(i) {
            float &value = batch.cells[k].value[i];
            value = (value + others.value[i]) * (sigmoid(value) - offsets.value[i]);
        }
    }
}

DEVICE void write_row(const ChainParams &params, Writer &writer, SharedAddress row, Words4 (&operands)[own_cells])
{
    const Ending &ending = params.ending;
    Words4 cells[own_cells] = {};
    int own[own_cells];
    UNROLL
    for (int i = 0; i < own_cells; i++) {
        own[i] = smaller(writer.group + i * group_stride, groups_of(ending.out) - 1);
        if (writer.cursor.wanted >> i & 1)
            cells[i] = load_shared(row + i * group_stride * group_bytes);
    }
    if (ending.operand_repeat > 1) {
        UNROLL
        for (int i = 0; i < own_cells; i++)
            operands[i] = spread_out(load_spread(ending, own[i]), operands[i]);
    }
    if (params.only_adds) {
        UNROLL
        for (int i = 0; i < 4 * own_cells; i++)
            cells[i / 4].word[i % 4] = add_halves(cells[i / 4].word[i % 4], operands[i / 4].word[i % 4]);
    } else if (ending.step_count) {
        Batch<own_cells> batch = {};
        UNROLL
        for (int i = 0; i < own_cells; i++) {
            batch.cells[i] = unpacked(cells[i]);
            batch.others[i] = operands[i];
            batch.groups[i] = own[i];
        }
        if (params.gate_step)
            run_gate(params, batch);
        else
            run_steps(ending, batch);
        UNROLL
        for (int i = 0; i < own_cells; i++)
            cells[i] = packed(batch.cells[i], ending.out, own[i]);
    }
    UNROLL
    for (int i = 0; i < own_cells; i++) {
        if (writer.cursor.wanted >> i & 1)
            store(address_of(ending.out, writer.cursor, i), cells[i]);
    }
    writer.cursor.address += ending.out.row_step;
}

DEVICE void await_beat(const Walk &walk)
{
    await_copies<ring_rows - 2>();
    next_beat(walk);
}

DEVICE void move_rows(const ChainParams &params, const Walk &walk, int mover)
{
    const int pixel = mover % 2 * 32 + own_lane();
    const int group = mover / 2;
    const SharedAddress cell = walk.memory + group * group_bytes + pixel_offset(pixel);
    const bool takes_rim = pixel / 2 == 16;
    Fetcher fetcher =
        fetcher_at(params, cell, group, walk.left - walk.links + pixel, walk.top - walk.links, walk.input_rows);
    Writer writer = writer_at(params.ending, block_y() * groups + group, walk.left + pixel, walk.top,
                              pixel < CHAIN_STRIP_COLUMNS(walk.links));

    const bool writes = writer.group < groups_of(params.ending.out);

    UNROLL_BY(1)
    for (int beat = 1 - ring_rows; beat < 3 * walk.links; beat++) {
        if (beat >= 0)
            await_beat(walk);
        fetch_row(params.in, fetcher, takes_rim);
    }
    UNROLL_BY(1)
    for (int beat = 3 * walk.links; beat < walk.beats; beat++) {
        /* They arrive during the wait. */
        Words4 operands[own_cells] = {};
        if (writes && params.ending.operand_repeat)
            request_operands(params.ending, writer, operands, beat + operand_lead < walk.beats);
        await_beat(walk);
        fetch_row(params.in, fetcher, takes_rim);
        if (writes)
            write_row(params, writer, cell + rows_before(walk.links) + (~beat & 1) * row_bytes, operands);
    }
}
