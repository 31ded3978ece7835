#pragma once

/* `cuvf check-kernel`: compiles a file as kernel_cuvf would for that kind of GPU, which may be NULL. Returns the exit
 * status. */
int check_kernel(const char *path, const char *architecture);
