/* Loads the CUDA driver and words its errors. */
#pragma once

#include <stdbool.h>

#include "driver_api.h"

#define DRIVER_FIELD(name, suffix, parameters) int(*name) parameters; // NOLINT(bugprone-macro-parentheses)
typedef struct Driver {
    DRIVER_CALLS(DRIVER_FIELD)
    DRIVER_OPTIONAL_CALLS(DRIVER_FIELD)
    bool emulated;
} Driver;

/* Every driver call goes through this table. It is filled by the first successful driver_load(). */
extern Driver driver;

/* Loads and initialises the driver, once. Returns NULL, or why there is no usable GPU and what to do about it. */
const char *driver_problem(void);

/* As driver_problem(), but logs the reason and returns an AVERROR. */
int driver_load(void *log);

/* Returns 0 for success. Otherwise logs one line about `action` and returns an AVERROR. */
int driver_check(void *log, int status, const char *action);

/* That line, without logging it. */
void driver_describe(char *line, size_t size, int status, const char *action);

/* Whether the status means that a kernel went wrong, after which every call in its context fails. */
bool driver_status_is_fault(int status);

#define DRIVER_CALL(log, name, ...) driver_check(log, driver.name(__VA_ARGS__), #name)
