/* cineSpace's .csp format, with a 1D table: two lines that say so, any metadata, three lines for each channel that map
 * its input to the table, the table's size, and its entries. */
#include <math.h>

#include "formats.h"

enum Part { SIGNATURE, DIMENSIONS, MAPS, TABLE = MAPS + 9 };

typedef struct CspFile {
    LutReader *reader;
    Lut *lut;
    int part;
    bool in_metadata;
    float inputs[2];
    int entries;
} CspFile;

static int take_count(CspFile *file, int *count, int limit)
{
    float number;
    const int status = lut_take_numbers(file->reader, &number, 1, 1);
    *count = status >= 0 && number >= 2 && number <= (float)limit && number == floorf(number) ? (int)number : 0;
    return status;
}

/* A straight map only moves the table's domain. */
static int take_map_outputs(CspFile *file, int channel)
{
    float outputs[2];
    const int status = lut_take_numbers(file->reader, outputs, 2, 2);
    if (status < 0)
        return status;
    const float span = (file->inputs[1] - file->inputs[0]) / (outputs[1] - outputs[0]);
    LutTable *curves = &file->lut->curves;
    curves->min[channel] = file->inputs[0] - outputs[0] * span;
    curves->max[channel] = curves->min[channel] + span;
    file->lut->misleads_stock |= outputs[0] != 0 || outputs[1] != 1;
    if (!(outputs[0] < outputs[1] && span > 0 && isnormal(curves->max[channel] - curves->min[channel])))
        return lut_refuse(file->reader, "the inputs and the outputs of a pre-LUT must both rise");
    return 0;
}

static int take_map_line(CspFile *file, int line)
{
    if (line % 3 == 1)
        return lut_take_numbers(file->reader, file->inputs, 2, 2);
    if (line % 3 == 2)
        return take_map_outputs(file, line / 3);
    int points;
    const int status = take_count(file, &points, 2);
    return status < 0 || points ? status : lut_refuse(file->reader, "only a pre-LUT of 2 points is supported");
}

static int take_table_line(CspFile *file)
{
    LutTable *curves = &file->lut->curves;
    if (curves->size && file->entries == curves->size)
        return lut_refuse(file->reader, "the file has more than the %d entries that its size calls for", curves->size);
    if (curves->size)
        return lut_take_entry(file->reader, curves, file->entries++, curves->size);
    const int status = take_count(file, &curves->size, MAX_LUT_CURVE_SIZE);
    return status < 0 || curves->size
               ? status
               : lut_refuse(file->reader, "the size must be a whole number from 2 to %d", MAX_LUT_CURVE_SIZE);
}

static int take_line(void *context)
{
    CspFile *file = context;
    LutReader *reader = file->reader;
    if (file->in_metadata) {
        file->in_metadata = !(lut_take_keyword(reader, "END") && lut_take_keyword(reader, "METADATA"));
        return 0;
    }
    if (file->part > DIMENSIONS && lut_take_keyword(reader, "BEGIN")) {
        file->in_metadata = true;
        return 0;
    }
    if (file->part == TABLE)
        return take_table_line(file);
    const int part = file->part++;
    if (part == SIGNATURE)
        return lut_take_keyword(reader, "CSPLUTV100") ? 0
                                                      : lut_refuse(reader, "a .csp file must start with CSPLUTV100");
    if (part == DIMENSIONS)
        return lut_take_keyword(reader, "1D") ? 0 : lut_refuse(reader, "only 1D tables are read from .csp files");
    return take_map_line(file, part - MAPS);
}

int read_csp(LutReader *reader, Lut *lut)
{
    CspFile file = {.reader = reader, .lut = lut};
    const int status = lut_read_lines(reader, take_line, &file);
    if (status < 0)
        return status;
    if (!lut->curves.size)
        return lut_refuse(reader, "the file ends before %s", file.in_metadata ? "END METADATA" : "its table");
    if (file.entries < lut->curves.size)
        return lut_refuse(reader, "the file ends after %d of its %d entries", file.entries, lut->curves.size);
    return 0;
}
