/* Holds a network to what engine/network/network.h promises. */
#pragma once

#include "engine/network/network.h"

/* Returns NULL, or the condition that fails. It reads all that the network points to, for the sanitizers. */
const char *broken_network_rule(const Network *network);
