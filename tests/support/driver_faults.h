/* Makes a driver call fail. The emulator can do so for FFmpeg's calls too; on a GPU only cuvf's own can. */
#pragma once

#include <stdbool.h>

/* The n-th call from now on fails, counting from 0; a negative number turns that off. */
void fail_driver_call(int n);
bool driver_call_failed(void);

/* Goes up with each stream, event and allocation, and down as they are freed. */
long driver_objects(void);
