/* What cuPointerGetAttribute is asked by the stand-in for NVENC. The values are those of cuda.h. */
#pragma once

enum { POINTER_CONTEXT = 1, POINTER_MEMORY_TYPE = 2 };
