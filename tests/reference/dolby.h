/* Dolby Vision's composer and matrices, after ETSI GS CCM 001. */
#pragma once

#include <libavutil/dovi_meta.h>

#include "planes.h"

/* From the base layer's codes, as fractions of the highest, to BT.2020 nits. */
void reference_dolby_nits(const AVDOVIMetadata *metadata, double pixel[3]);
