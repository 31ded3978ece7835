/* The scaler's share of an enhanced picture: what the network does not make, or is mixed with. */
#pragma once

#include "engine/pass/pass.h"

/* As pass_run() for a pass with no turn, trim or bars, but in bands if its scratch would be over so many bytes. */
int scale_plainly(PassRunner *runner, GpuStream *stream, const Pass *pass, const GpuPicture *in, const GpuPicture *out,
                  size_t scratch);
