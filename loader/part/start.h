#pragma once

#include "loader/part.h"

/* Set by cuvf_part_start(). */
extern const PartHost *part_host;
