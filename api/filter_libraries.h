/* The shared libraries that `cuvf --load` names. */
#pragma once

/* Adds their filters. A library that cannot be used gets one line, and the rest go on. */
void filter_libraries_load(void);
