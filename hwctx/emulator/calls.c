/* Settings, call counts and injected failures. */
#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "emulator.h"

Settings settings = {.devices = 1, .memory = 8192, .pinned = 4096, .driver = 13000, .registers = 64};

long steps;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *current_call;

static struct {
    char call[48]; /* a symbol, or "any" */
    long after;    /* matching calls that succeed first */
    long status;
    bool done;
} failure = {.status = DRIVER_UNKNOWN};

static struct {
    const char *name;
    long count;
} counts[128];

static void *or_abort(void *memory)
{
    if (!memory) {
        complain(DRIVER_OUT_OF_MEMORY, "out of host memory");
        abort();
    }
    return memory;
}

void *must_allocate(size_t size)
{
    return or_abort(calloc(1, size));
}

void must_insert(void *item, void **tree, int (*compare)(const void *, const void *))
{
    or_abort(tsearch(item, tree, compare));
}

int complain(int status, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    fprintf(stderr, "cuvf emulator: %s (in %s)\n", text, current_call ? current_call : "no driver call");
    return status;
}

static void apply_setting(const char *key, const char *value)
{
    const struct {
        const char *key;
        long *value;
    } numbers[] = {{"devices", &settings.devices},     {"memory", &settings.memory}, {"pinned", &settings.pinned},
                   {"driver", &settings.driver},       {"after", &failure.after},    {"status", &failure.status},
                   {"registers", &settings.registers}, {"start", &settings.start}};

    if (!strcmp(key, "fail")) {
        snprintf(failure.call, sizeof(failure.call), "%s", value);
        failure.done = false;
        return;
    }
    for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++) {
        char *end;
        const long number = strtol(value, &end, 10);
        if (!strcmp(key, numbers[i].key) && *value && !*end && number >= 0) {
            *numbers[i].value = number;
            return;
        }
    }
    complain(0, "ignoring the setting %s=%s", key, value);
}

EXPORT EmulatorConfigure cuvf_emulator_configure;
void cuvf_emulator_configure(const char *text)
{
    char copy[256];
    char *rest;
    snprintf(copy, sizeof(copy), "%s", text);
    pthread_mutex_lock(&lock);
    for (char *key = strtok_r(copy, ":", &rest); key; key = strtok_r(NULL, ":", &rest)) {
        char *value = strchr(key, '=');
        if (value)
            *value++ = '\0';
        apply_setting(key, value ? value : "");
    }
    if (settings.devices > MAX_DEVICES)
        settings.devices = MAX_DEVICES;
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void read_environment(void)
{
    const char *text = getenv("CUVF_EMULATOR");
    if (text)
        cuvf_emulator_configure(text);
}

EXPORT EmulatorCount cuvf_emulator_count;
long cuvf_emulator_count(const char *what)
{
    long count = 0;
    pthread_mutex_lock(&lock);
    if (!strcmp(what, "objects")) {
        for (const Object *object = LIST_FIRST(&objects); object; object = LIST_NEXT(object, others))
            count++;
    } else if (!strcmp(what, "pinned")) {
        count = (long)bytes_pinned();
    } else if (!strcmp(what, "steps")) {
        count = steps;
    } else if (!strcmp(what, "injected")) {
        count = failure.done;
    } else {
        count = was_launched_last(what);
    }
    for (size_t i = 0; counts[i].name; i++)
        count += strcmp(counts[i].name, what) ? 0 : counts[i].count;
    pthread_mutex_unlock(&lock);
    return count;
}

bool failure_injected(void)
{
    return failure.done;
}

static bool chosen_to_fail(const char *name)
{
    if (failure.done || !failure.call[0] || (strcmp(failure.call, "any") != 0 && strcmp(failure.call, name) != 0))
        return false;
    failure.done = failure.after == 0;
    failure.after -= !failure.done;
    return failure.done;
}

int call_begin(const char *name, Needs needs, int *deferred)
{
    pthread_mutex_lock(&lock);
    current_call = name;
    size_t slot = 0;
    while (counts[slot].name && counts[slot].name != name)
        slot++;
    counts[slot].name = name;
    counts[slot].count++;

    const Context *context = current_context();
    const bool wants_context = needs == NEEDS_CONTEXT || needs == FREES;
    int status = DRIVER_OK;
    if (chosen_to_fail(name))
        status = (int)failure.status;
    else if (wants_context && context)
        status = context->fault;
    else if (wants_context)
        status = failure.done ? DRIVER_INVALID_CONTEXT : complain(DRIVER_INVALID_CONTEXT, "no context is current");

    if (needs != FREES && needs != ALWAYS_WORKS)
        return status;
    *deferred = status;
    return DRIVER_OK;
}

int call_end(int status, int deferred)
{
    current_call = NULL;
    pthread_mutex_unlock(&lock);
    return status ? status : deferred;
}

#define STATUS_NAME(name, value) \
    case DRIVER_##name:          \
        return "CUDA_ERROR_" #name;

static const char *status_name(int status)
{
    switch (status) {
        DRIVER_STATUSES(STATUS_NAME)
    default:
        return status == DRIVER_OK ? "CUDA_SUCCESS" : NULL;
    }
}

int cuGetErrorName(int status, const char **name)
{
    *name = status_name(status);
    return *name ? DRIVER_OK : DRIVER_INVALID_VALUE;
}

int cuGetErrorString(int status, const char **text)
{
    *text = status_name(status) ? "from the emulator" : NULL;
    return *text ? DRIVER_OK : DRIVER_INVALID_VALUE;
}
