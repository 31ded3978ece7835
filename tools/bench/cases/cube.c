#include "cube.h"

#include <math.h>

#include <libavutil/bprint.h>

#include "tools/bench/temporary.h"

#define CUBE_SIZE 33

const char *bench_cube_path(void)
{
    static const char *path;
    if (path)
        return path;
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprintf(&text, "LUT_3D_SIZE %d\n", CUBE_SIZE);
    for (int i = 0; i < CUBE_SIZE * CUBE_SIZE * CUBE_SIZE; i++) {
        for (int component = 0, place = i; component < 3; component++, place /= CUBE_SIZE)
            av_bprintf(&text, "%.6f%c", pow(place % CUBE_SIZE / (CUBE_SIZE - 1.0), 0.9 + 0.1 * component),
                       component < 2 ? ' ' : '\n');
    }
    path = temporary_file(".cube", text.str);
    av_bprint_finalize(&text, NULL);
    return path;
}
