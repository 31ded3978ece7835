/* Autodesk's .3dl format: a Mesh line or a line of grid positions, then whole numbers with blue changing fastest. */
#include <math.h>
#include <string.h>

#include <libavutil/log.h>

#include "formats.h"

#define MAX_BITS 16
/* Writers round the positions in either direction, and many end 0, 64 ... 960 on 1023. */
#define GRID_TOLERANCE 1.5

typedef struct MeshFile {
    LutReader *reader;
    LutTable *cube;
    int stated_size, bits; /* from the Mesh line, or 0 */
    int entries, total;
    float last_position, largest;
} MeshFile;

static bool is_whole(float value, int least, int most)
{
    return value >= (float)least && value <= (float)most && value == floorf(value);
}

static int take_mesh(MeshFile *file)
{
    float bits[2];
    const int status = lut_take_numbers(file->reader, bits, 2, 2);
    if (status < 0)
        return status;
    if (!is_whole(bits[0], 0, 7))
        return lut_refuse(file->reader, "Mesh %g does not give a size from 2 to %d", bits[0], MAX_LUT_CUBE_SIZE);
    if (!is_whole(bits[1], 8, MAX_BITS))
        return lut_refuse(file->reader, "Mesh gives %g bits, but 8 to %d are possible", bits[1], MAX_BITS);
    file->stated_size = (1 << (int)bits[0]) + 1;
    file->bits = (int)bits[1];
    return 0;
}

static bool is_grid(const float *positions, int size)
{
    bool is_even = true;
    for (int i = 0; i < size; i++) {
        is_even &= (!i || positions[i] > positions[i - 1]) &&
                   fabs(positions[i] - (double)positions[size - 1] * i / (size - 1)) <= GRID_TOLERANCE;
    }
    return is_even;
}

static void set_size(MeshFile *file, int size)
{
    file->cube->size = size;
    file->total = size * size * size;
}

static int add_entry(MeshFile *file, const float entry[3])
{
    const int limit = 1 << (file->bits ? file->bits : MAX_BITS);
    for (int c = 0; c < 3; c++) {
        if (!is_whole(entry[c], 0, limit))
            return lut_refuse(file->reader, "%g is not a whole number from 0 to %d", entry[c], limit);
        file->largest = fmaxf(file->largest, entry[c]);
    }
    const int status = lut_reserve_entry(file->cube, file->entries, file->total);
    if (status >= 0)
        memcpy(file->cube->entries[file->entries++], entry, sizeof(*file->cube->entries));
    return status;
}

/* After a Mesh line, the grid may be left out. */
static int take_first_numbers(MeshFile *file)
{
    float numbers[MAX_LUT_CUBE_SIZE];
    const int count = lut_take_numbers(file->reader, numbers, 2, MAX_LUT_CUBE_SIZE);
    if (count < 0)
        return count;
    if (file->stated_size && count == 3 && !(file->stated_size == 3 && is_grid(numbers, count))) {
        set_size(file, file->stated_size);
        return add_entry(file, numbers);
    }
    if (!is_grid(numbers, count))
        return lut_refuse(file->reader, "the entries must follow a line of evenly spaced grid positions, such as "
                                        "0 64 128 ... 1023, or a line such as Mesh 4 12");
    if (file->stated_size && file->stated_size != count)
        return lut_refuse(file->reader, "the grid has %d positions, but Mesh calls for %d", count, file->stated_size);
    set_size(file, count);
    file->last_position = numbers[count - 1];
    return 0;
}

static int take_entry(MeshFile *file)
{
    if (file->entries == file->total)
        return lut_refuse(file->reader, "the file has more than the %d entries that its grid calls for", file->total);
    float entry[3];
    const int status = lut_take_numbers(file->reader, entry, 3, 3);
    return status < 0 ? status : add_entry(file, entry);
}

static int take_line(void *context)
{
    MeshFile *file = context;
    LutReader *reader = file->reader;
    if (lut_take_keyword(reader, "3DMESH") || lut_take_keyword(reader, "LUT8") || lut_take_keyword(reader, "gamma"))
        return 0;
    if (!file->entries && lut_take_keyword(reader, "Mesh"))
        return take_mesh(file);
    if (lut_line_has_numbers(reader) || file->entries < file->total)
        return file->total ? take_entry(file) : take_first_numbers(file);
    lut_skip_unknown_line(reader);
    return 0;
}

/* Without a Mesh line, only the values tell the depth. */
static int guess_bits(const MeshFile *file)
{
    int bits = file->last_position == 255 ? 8 : 10;
    while (file->largest > (float)(1 << bits))
        bits += 2;
    if (file->largest < (float)(1 << (bits - 1)))
        av_log(file->reader->log, AV_LOG_WARNING,
               "%s: taking the entries, which reach %g, as %d-bit; a line 'Mesh GRID_BITS BITS' would settle it\n",
               file->reader->name, file->largest, bits);
    return bits;
}

static void normalise(LutTable *cube, int bits)
{
    const int size = cube->size;
    const float white = (float)((1 << bits) - 1);
    for (int i = 0; i < size * size * size; i++) {
        const int red_fastest = (i % size * size + i / size % size) * size + i / (size * size);
        for (int c = 0; red_fastest >= i && c < 3; c++) {
            const float here = cube->entries[i][c], there = cube->entries[red_fastest][c];
            cube->entries[i][c] = there / white;
            cube->entries[red_fastest][c] = here / white;
        }
    }
}

int read_3dl(LutReader *reader, Lut *lut)
{
    MeshFile file = {.reader = reader, .cube = &lut->cube};
    const int status = lut_read_lines(reader, take_line, &file);
    if (status < 0)
        return status;
    if (!file.total)
        return lut_refuse(reader, "the file has no grid positions or entries");
    if (file.entries < file.total)
        return lut_refuse(reader, "the file ends after %d of its %d entries", file.entries, file.total);
    lut->bits = file.bits ? file.bits : guess_bits(&file);
    normalise(&lut->cube, lut->bits);
    return 0;
}
