/* What the functions of cuvf.h share. */
#pragma once

#include <stddef.h>

#include <libavutil/error.h>
#include <libavutil/log.h>

/* Logs one line and gives AVERROR(EINVAL). */
#define PUBLIC_ERROR(format, ...) (av_log(NULL, AV_LOG_ERROR, "cuvf: " format "\n", ##__VA_ARGS__), AVERROR(EINVAL))

/* Copies a caller's size-prefixed struct, which was compiled with any version of the header. `last` is the last field
 * of the struct's first version. Fields that the caller lacks are zero; those that we lack have to be. */
#define PUBLIC_STRUCT_READ(to, from, Type, last) PUBLIC_STRUCT_READ_FOR("", to, from, Type, last)
/* `owner` begins any message. */
#define PUBLIC_STRUCT_READ_FOR(owner, to, from, Type, last) \
    public_struct_read(to, sizeof(Type), from, offsetof(Type, last) + sizeof((to)->last), #Type, owner)
int public_struct_read(void *to, size_t size, const void *from, size_t oldest_size, const char *name,
                       const char *owner);
