/* A network in double precision, one value at a time, as engine/network/network.h defines it. */
#pragma once

#include "engine/network/network.h"

/* Both are [channel][y][x]. */
const double *reference_network(const Network *network, const double *picture);
