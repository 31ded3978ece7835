/* Reads the input as each LUT format, and checks what video/lut/lut.h promises. */
// sources: video/byte_order_mark.c video/lut/3dl.c video/lut/csp.c video/lut/cube.c video/lut/lut.c video/lut/reader.c
// packages: libavutil
#include <math.h>
#include <stdlib.h>

#include "tests/fuzz/target.h"
#include "video/lut/lut.h"

static void check_table(const LutTable *table, int limit, int entries)
{
    REQUIRE(!table->size || (table->size >= 2 && table->size <= limit));
    for (int c = 0; c < 3; c++) {
        REQUIRE(table->min[c] < table->max[c] && isfinite(1 / (table->max[c] - table->min[c])));
        for (int i = 0; i < entries; i++)
            REQUIRE(isfinite(table->entries[i][c]));
    }
}

static void read_as(const char *name, const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "rb");
    REQUIRE(file);
    errors = 0;
    Lut lut;
    if (lut_read(&lut, file, name, NULL) < 0) {
        REQUIRE(errors == 1 && !lut.curves.entries && !lut.cube.entries);
    } else {
        REQUIRE(!errors && (lut.curves.size || lut.cube.size));
        check_table(&lut.curves, MAX_LUT_CURVE_SIZE, lut.curves.size);
        check_table(&lut.cube, MAX_LUT_CUBE_SIZE, lut.cube.size * lut.cube.size * lut.cube.size);
        lut_free(&lut);
    }
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    av_log_set_callback(count_errors);
    read_as("input.cube", data, size);
    read_as("input.3dl", data, size);
    read_as("input.csp", data, size);
    return 0;
}
