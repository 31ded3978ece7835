/* Each fills in a Lut that has no entries yet and domains of 0 to 1. The caller frees it after a failure too. */
#pragma once

#include "lut.h"
#include "reader.h"

int read_cube(LutReader *reader, Lut *lut);
int read_3dl(LutReader *reader, Lut *lut);
int read_csp(LutReader *reader, Lut *lut);
