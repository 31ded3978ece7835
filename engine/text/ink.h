/* How the colours of text become a video's codes.
 *
 * A picture in full colour is drawn with masks too: black ink through its alpha, and then light added through each of
 * its premultiplied red, green and blue. All four steps are linear, so their sum is the picture laid over the video. */
#pragma once

#include <stddef.h>

#include "video/video.h"

/* In the order in which they are drawn. */
enum { PLANE_ALPHA, PLANE_RED, PLANE_GREEN, PLANE_BLUE, PICTURE_PLANES };

/* How inks become samples. There is no padding, so two compare as bytes. */
typedef struct InkCoding {
    Video video;
    int covers_alpha; /* ink makes a picture with alpha more opaque */
    int is_limited;   /* inks are coded in limited range even if the format has only the full one */
} InkCoding;

/* Codes are in an Image's order, without the format's shift, and not rounded. */
int ink_codes(const uint8_t rgba[4], const InkCoding *coding, float codes[3], void *log);

/* What a colour plane adds to the codes where it is at its highest. */
int light_codes(int plane, const Video *video, float codes[3], void *log);

/* Converts premultiplied BT.709 planes, which follow each other, to the video's transfer and primaries. */
int convert_picture(uint8_t *planes, size_t plane_size, const Video *video, void *log);
