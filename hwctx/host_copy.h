/* Copies a software frame with several threads. One thread is about a tenth as fast as the bus. */
#pragma once

#include <libavutil/frame.h>

/* The helper threads are shared by the process, and exist between the first join and the last leave. */
void host_copy_join(void);
void host_copy_leave(void);

/* Copies the planes of `from` into a frame of the same format and size. */
void host_copy_frame(AVFrame *to, const AVFrame *from);
