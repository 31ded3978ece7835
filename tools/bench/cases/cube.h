#pragma once

/* A 33-point .cube file, written on the first call and removed at exit. NULL on failure. */
const char *bench_cube_path(void);
