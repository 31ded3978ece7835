#pragma once

#include "source.h"

/* Encodes all of the source's frames into a file. NVENC takes CUDA frames; others need hwdownload_cuvf first. */
int encode_all(Source *source, const char *path, const char *encoder_name);
