/* What a parameter header needs to compile the same way as host C and as device C++. */
#pragma once

#ifdef __CUDACC_RTC__
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
typedef int int32_t;
typedef long long int64_t;
#else
#include <stddef.h>
#include <stdint.h>
#endif

#ifdef __cplusplus
#define KERNEL_ASSERT static_assert
#else
#define KERNEL_ASSERT _Static_assert
#endif

#define KERNEL_SIZE(type, bytes) KERNEL_ASSERT(sizeof(type) == (bytes), "size of " #type);
#ifdef __CUDACC_RTC__
#define KERNEL_OFFSET(type, field, bytes)
#else
#define KERNEL_OFFSET(type, field, bytes) KERNEL_ASSERT(offsetof(type, field) == (bytes), "offset of " #field);
#endif

typedef uint64_t DeviceAddress;
