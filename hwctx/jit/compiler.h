/* The two ways from CUDA source to an image that the driver loads. Both log what the compiler says. */
#pragma once

#include "bytes.h"
#include "source.h"
#include "user_module.h"

/* Gives a cubin, or PTX for a GPU that is newer than NVRTC. AVERROR(ENOSYS) means that there is no NVRTC for it. */
int compile_with_nvrtc(const Source *source, GpuTarget target, Bytes *image, void *log);

/* Gives a shared library, for the emulator alone. */
int compile_for_host(const Source *source, Bytes *image, void *log);

/* Logs a compiler's messages, and returns 0 or an AVERROR to match. */
int compiler_report(const Source *source, bool compiled, const char *messages, void *log);
