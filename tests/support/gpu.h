/* The tests' own way on and off the GPU, which uses none of the filters. */
#pragma once

#include "hwctx/stream.h"
#include "pictures.h"

/* Borrowed. It lasts as long as the process. */
AVBufferRef *test_device(void);

/* On a real GPU, where loading them for each of thousands of graphs would take most of the time. */
void keep_kernels_loaded(void);

/* A new context on a GPU, with av_hwdevice_ctx_create()'s `flags`. */
AVBufferRef *new_device(int ordinal, int flags);

/* The formats that this FFmpeg's CUDA frames hold; NULL past the last. */
const char *native_format(int index);
bool is_native(const char *format);

/* As from a decoder: a pool that is larger than the picture, and a copy that may not have finished. */
AVFrame *to_gpu(const AVFrame *frame);
AVFrame *to_device(AVBufferRef *device, const AVFrame *frame);

/* As an application might make one: no plane is aligned, and each has a pitch of its own. */
AVFrame *to_gpu_unaligned(const AVFrame *frame);

/* A software frame is returned as it is. */
AVFrame *to_host(AVFrame *frame);

bool is_emulated(void);
bool is_wrapped(void); /* in CUVF_TEST_WRAPPER */

/* Any function of the driver or the emulator, or NULL. */
void *driver_function(const char *name);

/* Whether padding.c is switched on, as it is for initcheck. If so, the second fills a new input frame. */
bool is_padding_filled(void);
int poison_frame(const AVFrame *frame);

/* These skip the test on a real GPU. See hwctx/emulator/control.h. */
void emulator_configure(const char *settings);
long emulator_count(const char *what);

/* The n-th allocation by cuvf from now on fails, counting from 0; a negative number turns that off. */
void fail_allocation(int n);
bool allocation_failed(void);

/* How much text cuvf has had av_get_token() read so far. */
long token_bytes(void);
