/* A/53 closed captions, in filters that change the number of frames. Every triplet goes out once, in its order. */
#pragma once

#include <libavutil/frame.h>

/* For one of two frames that are made of one: keeps the first (0) or second (1) half of its captions. */
int captions_keep_half(AVFrame *frame, int half);

/* Gives `frame` the captions of `earlier` and then those of `later`. It may be either of the two. */
int captions_join(AVFrame *frame, const AVFrame *earlier, const AVFrame *later);
