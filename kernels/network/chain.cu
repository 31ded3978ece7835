/* See chain.h. In each beat a layer reads the row that the one before it finished in the last. The first layer's warps
 * also fetch, and the last one's also write, both at the start of a beat, while the others keep the tensor cores busy.
 * A warp runs its own instructions slowly, so all that can be is worked out before the walk. */
#include "chain_slice.cuh"

static constexpr int max_links = SHAPE_OF(KERNEL_NAME).links;
static constexpr int rounds = columns / 32; /* of a warp's lanes over a row */
static constexpr int own_cells = rounds * own_groups;

/* The first layer's input has a ring of rows, each later one's has two, and the last layer's output has one. */
static constexpr int ring_rows = max_links == 1 ? 4 : 3;
static constexpr int all_rows = ring_rows + 2 * max_links - 1;

/* The part of a strip that a block walks in one go. `left` is the first column of its output. */
struct Stretch {
    int left, top, rows;
};

/* A lane's cells of one row after another, in global memory. Cell i is in round i / own_groups. */
struct Cursor {
    DeviceAddress address;
    uint32_t wanted; /* a bit for each cell */
};

DEVICE int own_link()
{
    return max_links == 1 ? 0 : (thread_y() & 31) / slices;
}

DEVICE int own_first_group()
{
    return (thread_y() & 31) % slices * own_groups;
}

DEVICE int own_output_group()
{
    return (max_links == 1 ? block_y() * groups : 0) + own_first_group();
}

/* `y` may lie above the map, and `right` ends the columns before the map does. */
DEVICE Cursor cursor_at(const MapView &map, int group, int left, int right, int y)
{
    const int x = left + own_lane();
    Cursor cursor = {cell_address(map, group, x, 0) + static_cast<int64_t>(y) * map.row_step, 0};
    UNROLL
    for (int i = 0; i < own_cells + own_groups; i++) {
        const int column = x + i / own_groups * 32;
        cursor.wanted |= (has_column(map, column) && column < right && group + i % own_groups < groups_of(map)) << i;
    }
    return cursor;
}

DEVICE DeviceAddress address_of(const MapView &map, const Cursor &cursor, int cell)
{
    return cursor.address + cell % own_groups * map.group_step + cell / own_groups * 32 * CELL_BYTES;
}

DEVICE int shared_offset(int cell)
{
    return cell % own_groups * group_bytes + cell / own_groups * 32 / phases * CELL_BYTES;
}

/* The last round has only the two further columns that a 3x3 window reads. */
DEVICE void fetch_row(const MapView &in, Cursor &cursor, SharedAddress row, int y)
{
    const uint32_t wanted = has_row(in, y) ? cursor.wanted : 0;
    UNROLL
    for (int i = 0; i < own_cells + own_groups; i++) {
        if (i < own_cells || own_lane() < 2)
            start_copy(row + shared_offset(i), address_of(in, cursor, i), wanted >> i & 1);
    }
    cursor.address += in.row_step;
}

/* They are asked for a beat before they are used. */
struct Operands {
    DeviceAddress address;
    uint32_t group_step; /* 0 if the warp's groups have one source */
    Words4 cells[own_cells];
};

DEVICE Operands operands_at(const Ending &ending, int left, int y)
{
    static_assert(own_groups <= 2, "one step leads to all of a warp's groups");
    if (!ending.operand_repeat)
        return {};
    const int group = operand_group(ending, own_output_group());
    return {cell_address(ending.operand, group, left + own_lane(), y),
            (operand_group(ending, own_output_group() + 1) - group) * ending.operand.group_step,
            {}};
}

DEVICE void request(Operands &operands, const MapView &map, uint32_t wanted)
{
    UNROLL
    for (int i = 0; i < own_cells; i++) {
        if (wanted >> i & 1)
            operands.cells[i] = load<Words4>(operands.address + i % own_groups * operands.group_step +
                                             i / own_groups * 32 * CELL_BYTES);
    }
    operands.address += map.row_step;
}

DEVICE void write_with_steps(const Ending &ending, const Cursor &cursor, SharedAddress row,
                             Words4 (&operands)[own_cells])
{
    /* The operands move up, so that one copy of the steps' code serves all. */
    UNROLL_BY(1)
    for (int i = 0; i < own_cells; i++) {
        if (cursor.wanted >> i & 1) {
            const Cell cell = unpacked(load_shared(row + shared_offset(i)));
            store(address_of(ending.out, cursor, i),
                  stepped(ending, cell, operands[0], own_output_group() + i % own_groups));
        }
        UNROLL
        for (int k = 1; k < own_cells; k++)
            operands[k - 1] = operands[k];
    }
}

DEVICE void write_row(const ChainParams &params, Cursor &cursor, SharedAddress row, Words4 (&operands)[own_cells])
{
    const Ending &ending = params.ending;
    if (ending.step_count && !params.only_adds) {
        write_with_steps(ending, cursor, row, operands);
    } else {
        Words4 cells[own_cells];
        UNROLL
        for (int i = 0; i < own_cells; i++)
            cells[i] = load_shared(row + shared_offset(i));
        if (params.only_adds) {
            if (ending.operand_repeat > 1) {
                UNROLL
                for (int n = 0; n < own_groups; n++) {
                    const Spread spread =
                        load_spread(ending, smaller(own_output_group() + n, groups_of(ending.out) - 1));
                    UNROLL
                    for (int i = n; i < own_cells; i += own_groups)
                        operands[i] = spread_out(spread, operands[i]);
                }
            }
            UNROLL
            for (int i = 0; i < 4 * own_cells; i++)
                cells[i / 4].word[i % 4] = add_halves(cells[i / 4].word[i % 4], operands[i / 4].word[i % 4]);
        }
        UNROLL
        for (int i = 0; i < own_cells; i++) {
            if (cursor.wanted >> i & 1)
                store(address_of(ending.out, cursor, i), cells[i]);
        }
    }
    cursor.address += ending.out.row_step;
    warp_barrier();
}

/* A layer's output starts one column to the right of its input. */
DEVICE void walk(const ChainParams &params, const Slice &slice, SharedAddress memory, const Stretch &stretch)
{
    const int links = max_links == 1 ? 1 : params.link_count;
    const int link = own_link();
    const int first = own_first_group();
    const int out_groups = params.links[link].out_groups;
    const bool is_last = link == links - 1;
    const bool fetches = link == 0 && (first < narrow_groups || slice.is_wide);
    /* Groups that the next layer reads have to be written, if only with zeros. */
    const bool works = is_last ? own_output_group() < out_groups : first < narrow_groups || out_groups > narrow_groups;
    const int left = stretch.left - links + link + 1;
    const bool is_at_edge = left < 0 || left + columns > params.width;

    const SharedAddress own_cell = memory + first * group_bytes + pixel_offset(own_lane());
    const SharedAddress inputs = memory + (link ? ring_rows + 2 * link - 2 : 0) * row_bytes + reading_offset();
    const SharedAddress outputs = memory + (ring_rows + 2 * link) * row_bytes + first * group_bytes + 4 * own_lane();
    const int output_turn = is_last ? 0 : row_bytes;
    Cursor from = cursor_at(params.in, first, stretch.left - links, params.width, stretch.top - links);
    Cursor to = cursor_at(params.ending.out, own_output_group(), stretch.left, stretch.left + columns + 2 - 2 * links,
                          stretch.top);
    const int input_rows = stretch.rows + 2 * links;

    Sums sums[3] = {};
    Operands operands = operands_at(params.ending, stretch.left, stretch.top);
    int slot = 0; /* of the ring, in bytes, to fetch into; the one after it is read */
    UNROLL_BY(1)
    for (int beat = 1 - ring_rows; beat < input_rows + links; beat++) {
        await_copies<ring_rows - 2>();
        barrier();
        const int fetched = beat + ring_rows - 1;
        if (fetches && fetched < input_rows)
            fetch_row(params.in, from, own_cell + slot, stretch.top - links + fetched);
        end_copies();
        slot = slot == (ring_rows - 1) * row_bytes ? 0 : slot + row_bytes;
        if (!works || beat < 3 * link)
            continue;

        const int y = stretch.top - links + beat - 2 * link - 1;
        if (is_last && y > stretch.top)
            write_row(params, to, own_cell + (ring_rows + 2 * links - 2) * row_bytes, operands.cells);
        if (beat >= input_rows + link)
            continue;
        if (is_last && params.ending.operand_repeat && y >= stretch.top)
            request(operands, params.ending.operand, to.wanted);
        add_groups<0>(slice, inputs + (link ? (~beat & 1) * row_bytes : slot), sums);
        Halves halves = activated(slice, sums[0]);
        const bool is_outside = y < 0 || y >= params.height;
        if (!is_last && (is_at_edge || is_outside))
            clear_outside(halves, left, is_outside ? 0 : params.width);
        put_row(outputs + (beat & 1) * output_turn, halves);
    }
}

KERNEL(KERNEL_NAME, ChainParams, 32 * slices * max_links, SHAPE_OF(KERNEL_NAME).warps / (slices * max_links))
{
    SHARED(Words4, memory, all_rows * row_bytes / CELL_BYTES);
    const MapArea &area = params.ending.out.area;
    const int height = area.bottom - area.top;
    const Slice slice = load_slice(params.links[own_link()], own_output_group());
    const int end = smaller((block_x() + 1) * params.rows, params.strips * height);
    UNROLL_BY(1)
    for (int row = block_x() * params.rows; row < end;) {
        const int strip = row / height;
        const int top = row - strip * height;
        const Stretch stretch = {area.left + strip * (columns + 2 - 2 * params.link_count), area.top + top,
                                 smaller(height - top, end - row)};
        walk(params, slice, shared_address(memory), stretch);
        row += stretch.rows;
    }
}
