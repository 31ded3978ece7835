#pragma once

/* A temporary_file() with a 33-point cube, which the first call writes. */
const char *bench_cube_path(void);
