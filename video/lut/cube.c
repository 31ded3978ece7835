/* Adobe's .cube format, and DaVinci Resolve's, which may have curves before the cube. */
#include <math.h>

#include "formats.h"

typedef struct CubeFile {
    LutReader *reader;
    Lut *lut;
    LutTable domain; /* DOMAIN_MIN and DOMAIN_MAX, which belong to whichever table comes first */
    int domain_line;
    int entries;
} CubeFile;

static bool is_usable_range(float min, float max)
{
    return min < max && isnormal(max - min);
}

static int take_size(CubeFile *file, LutTable *table, int limit)
{
    float size;
    const int status = lut_take_numbers(file->reader, &size, 1, 1);
    if (status < 0)
        return status;
    if (size < 2 || size > (float)limit || size != floorf(size))
        return lut_refuse(file->reader, "the size is %.10g, but must be a whole number from 2 to %d", size, limit);
    if (table->size || file->entries)
        return lut_refuse(file->reader, "a size must be given once, before the first entry");
    table->size = (int)size;
    return 0;
}

/* Stock lut1d looks for a domain only between the size and the last entry. */
static void note_domain(CubeFile *file, bool is_usual)
{
    file->lut->misleads_stock |= !is_usual && file->entries >= file->lut->curves.size;
}

static int take_input_range(CubeFile *file, LutTable *table)
{
    float range[2];
    const int status = lut_take_numbers(file->reader, range, 2, 2);
    if (status < 0)
        return status;
    if (!is_usable_range(range[0], range[1]))
        return lut_refuse(file->reader, "the input range must rise, but goes from %g to %g", range[0], range[1]);
    note_domain(file, range[0] == 0 && range[1] == 1);
    for (int c = 0; c < 3; c++) {
        table->min[c] = range[0];
        table->max[c] = range[1];
    }
    return 0;
}

static int take_domain(CubeFile *file, float bound[3], float usual)
{
    file->domain_line = file->reader->line_number;
    const int status = lut_take_numbers(file->reader, bound, 3, 3);
    note_domain(file, bound[0] == usual && bound[1] == usual && bound[2] == usual);
    return status;
}

static int entry_count(const Lut *lut)
{
    return lut->curves.size + lut->cube.size * lut->cube.size * lut->cube.size;
}

static int take_entry(CubeFile *file)
{
    Lut *lut = file->lut;
    const int total = entry_count(lut), in_curves = lut->curves.size;
    if (!total)
        return lut_refuse(file->reader, "LUT_3D_SIZE or LUT_1D_SIZE must come before the first entry");
    if (file->entries == total)
        return lut_refuse(file->reader, "the file has more than the %d entries that its size calls for", total);
    const int index = file->entries++;
    return index < in_curves ? lut_take_entry(file->reader, &lut->curves, index, in_curves)
                             : lut_take_entry(file->reader, &lut->cube, index - in_curves, total - in_curves);
}

static int take_line(void *context)
{
    CubeFile *file = context;
    LutReader *reader = file->reader;
    if (lut_line_has_numbers(reader))
        return take_entry(file);
    if (lut_take_keyword(reader, "LUT_1D_SIZE"))
        return take_size(file, &file->lut->curves, MAX_LUT_CURVE_SIZE);
    if (lut_take_keyword(reader, "LUT_3D_SIZE"))
        return take_size(file, &file->lut->cube, MAX_LUT_CUBE_SIZE);
    if (lut_take_keyword(reader, "LUT_1D_INPUT_RANGE"))
        return take_input_range(file, &file->lut->curves);
    if (lut_take_keyword(reader, "LUT_3D_INPUT_RANGE"))
        return take_input_range(file, &file->lut->cube);
    if (lut_take_keyword(reader, "DOMAIN_MIN"))
        return take_domain(file, file->domain.min, 0);
    if (lut_take_keyword(reader, "DOMAIN_MAX"))
        return take_domain(file, file->domain.max, 1);
    if (lut_take_keyword(reader, "TITLE"))
        return 0;
    if (file->entries && file->entries < entry_count(file->lut))
        return take_entry(file);
    lut_skip_unknown_line(reader);
    return 0;
}

static int apply_domain(CubeFile *file)
{
    LutTable *first = file->lut->curves.size ? &file->lut->curves : &file->lut->cube;
    file->reader->line_number = file->domain_line;
    for (int c = 0; c < 3; c++) {
        const float min = file->domain.min[c], max = file->domain.max[c];
        if (!is_usable_range(min, max))
            return lut_refuse(file->reader, "the domain must rise, but goes from %g to %g", min, max);
        if (min == 0 && max == 1)
            continue;
        const bool has_range = first->min[c] != 0 || first->max[c] != 1;
        if (has_range && (first->min[c] != min || first->max[c] != max))
            return lut_refuse(file->reader, "the domain contradicts the input range; remove one of them");
        first->min[c] = min;
        first->max[c] = max;
    }
    return 0;
}

int read_cube(LutReader *reader, Lut *lut)
{
    CubeFile file = {.reader = reader, .lut = lut, .domain.max = {1, 1, 1}};
    const int status = lut_read_lines(reader, take_line, &file);
    if (status < 0)
        return status;
    if (!entry_count(lut))
        return lut_refuse(reader, "the file has no LUT_3D_SIZE or LUT_1D_SIZE");
    if (file.entries < entry_count(lut))
        return lut_refuse(reader, "the file ends after %d of its %d entries", file.entries, entry_count(lut));
    return apply_domain(&file);
}
