#include "cube.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CUBE_SIZE 33

static char path[] = "/tmp/cuvf-bench-XXXXXX.cube";

static void remove_cube(void)
{
    unlink(path);
}

const char *bench_cube_path(void)
{
    static bool written;
    if (written)
        return path;
    const int descriptor = mkstemps(path, sizeof(".cube") - 1);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        return NULL;
    atexit(remove_cube);
    fprintf(file, "LUT_3D_SIZE %d\n", CUBE_SIZE);
    for (int i = 0; i < CUBE_SIZE * CUBE_SIZE * CUBE_SIZE; i++) {
        for (int component = 0, place = i; component < 3; component++, place /= CUBE_SIZE)
            fprintf(file, "%.6f%c", pow(place % CUBE_SIZE / (CUBE_SIZE - 1.0), 0.9 + 0.1 * component),
                    component < 2 ? ' ' : '\n');
    }
    written = !fclose(file);
    return written ? path : NULL;
}
