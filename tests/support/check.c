/* usage: cuvf-tests --list | PATTERN...    where a pattern matches SUITE.TEST, or a whole suite */
#include "check.h"

#include <fnmatch.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

#include <libavutil/avstring.h>
#include <libavutil/log.h>

#define MAX_TESTS 2048
enum { PASSED, FAILED, SKIPPED };

typedef struct Test {
    char suite[48], name[128];
    void (*run)(void);
} Test;

typedef struct Resource {
    void (*release)(void *resource);
    void *resource;
} Resource;

static Test tests[MAX_TESTS];
static int test_count;
static jmp_buf ending;
static jmp_buf *expected_failure;
static char current_case[512];
static const char *skip_reason;

static _Thread_local Resource *resources;
static _Thread_local size_t resource_count;

static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static char log_text[1 << 16];
static char error_text[1 << 12];
static int log_lines[AV_LOG_INFO + 1];

void add_test(const char *file, const char *name, void (*run)(void))
{
    Test *test = &tests[test_count++];
    const char *base = strrchr(file, '/') + 1;
    snprintf(test->suite, sizeof(test->suite), "%.*s", (int)strcspn(base, "."), base);
    snprintf(test->name, sizeof(test->name), "%.*s.%s", (int)strcspn(base, "."), base, name);
    test->run = run;
}

void trying(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(current_case, sizeof(current_case), format, arguments);
    va_end(arguments);
}

void fail_at(const char *file, int line, const char *format, ...)
{
    if (expected_failure)
        longjmp(*expected_failure, FAILED);
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    va_end(arguments);
    printf("\n    case: %s\n%.2000s\n", current_case, log_text);
    longjmp(ending, FAILED);
}

void skip(const char *reason)
{
    skip_reason = reason;
    longjmp(ending, SKIPPED);
}

void check_near_at(const char *file, int line, const char *what, double actual, double expected, double tolerance)
{
    if (!(actual == expected || fabs(actual - expected) <= tolerance))
        fail_at(file, line, "%s is %.8g, not %.8g within %g", what, actual, expected, tolerance);
}

void check_at_most_at(const char *file, int line, const char *what, double actual, double limit)
{
    if (!(actual <= limit))
        fail_at(file, line, "%s is %.8g, not at most %g", what, actual, limit);
}

bool fails(void (*body)(void))
{
    jmp_buf trial;
    expected_failure = &trial;
    if (setjmp(trial)) {
        expected_failure = NULL;
        return true;
    }
    body();
    expected_failure = NULL;
    return false;
}

void check_ok_at(const char *file, int line, const char *what, int status)
{
    if (status < 0)
        fail_at(file, line, "%s: %s", what, av_err2str(status));
}

void at_test_end(void (*release)(void *resource), void *resource)
{
    Resource *grown = realloc(resources, (resource_count + 1) * sizeof(*resources));
    if (!grown)
        abort();
    resources = grown;
    resources[resource_count++] = (Resource){release, resource};
}

size_t resource_mark(void)
{
    return resource_count;
}

void release_since(size_t mark)
{
    while (resource_count > mark) {
        const Resource last = resources[--resource_count];
        last.release(last.resource);
    }
    if (!resource_count) {
        free(resources);
        resources = NULL;
    }
}

void *scratch(size_t size)
{
    void *memory = calloc(1, size);
    CHECK(memory);
    at_test_end(free, memory);
    return memory;
}

const char *text(const char *format, ...)
{
    char *result;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&result, format, arguments);
    va_end(arguments);
    CHECK(length >= 0);
    at_test_end(free, result);
    return result;
}

const char *source_path(const char *relative)
{
    const char *root = getenv("CUVF_SOURCE");
    return text("%s/%s", root ? root : ".", relative);
}

static void remove_path(void *path)
{
    remove(path);
}

const char *temporary_file(const char *name, const void *contents, size_t size)
{
    char *folder = (char *)text("/tmp/cuvf-test-XXXXXX");
    CHECK(mkdtemp(folder));
    at_test_end(remove_path, folder);
    const char *path = text("%s/%s", folder, name);
    at_test_end(remove_path, (void *)path);
    FILE *file = fopen(path, "wb");
    CHECK(file);
    const bool written = fwrite(contents, 1, size, file) == size;
    CHECK(!fclose(file) && written);
    return path;
}

char *file_text(const char *path)
{
    enum { LIMIT = 1 << 16 };
    char *contents = scratch(LIMIT);
    FILE *file = fopen(path, "r");
    CHECK(file);
    const size_t size = fread(contents, 1, LIMIT, file);
    fclose(file);
    CHECK(size > 0 && size < LIMIT);
    return contents;
}

typedef struct Variable {
    const char *name, *value;
} Variable;

static void restore_variable(void *saved)
{
    const Variable *variable = saved;
    if (variable->value)
        setenv(variable->name, variable->value, 1);
    else
        unsetenv(variable->name);
}

void set_variable(const char *name, const char *value)
{
    Variable *saved = scratch(sizeof(*saved));
    const char *before = getenv(name);
    *saved = (Variable){name, before ? text("%s", before) : NULL};
    at_test_end(restore_variable, saved);
    setenv(name, value, 1);
}

static void record_log(void *context, int level, const char *format, va_list arguments)
{
    (void)context;
    if (level > AV_LOG_INFO)
        return;
    pthread_mutex_lock(&log_lock);
    const size_t used = strlen(log_text);
    vsnprintf(log_text + used, sizeof(log_text) - used, format, arguments);
    if (level <= AV_LOG_ERROR)
        av_strlcat(error_text, log_text + used, sizeof(error_text));
    log_lines[FFMAX(level, 0)]++;
    pthread_mutex_unlock(&log_lock);
}

void clear_log(void)
{
    log_text[0] = error_text[0] = '\0';
    memset(log_lines, 0, sizeof(log_lines));
}

const char *logged_text(void)
{
    return log_text;
}

const char *logged_errors(void)
{
    return error_text;
}

bool logged(const char *part)
{
    return strstr(log_text, part);
}

int logged_lines(int level)
{
    return log_lines[level];
}

void check_one_refusal(int status, const char *message)
{
    trying("%s", message);
    CHECK_EQUAL(status, AVERROR(EINVAL));
    CHECK(logged(message));
    CHECK_EQUAL(logged_lines(AV_LOG_ERROR), 1);
    clear_log();
}

static bool run(const Test *test)
{
    clear_log();
    current_case[0] = '\0';
    switch (setjmp(ending)) {
    case PASSED:
        test->run();
        release_since(0);
        printf("ok %s\n", test->name);
        return true;
    case SKIPPED:
        printf("skip %s: %s\n", test->name, skip_reason);
        release_since(0);
        return true;
    default:
        printf("FAIL %s\n", test->name);
        release_since(0);
        return false;
    }
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    av_log_set_callback(record_log);
    bool passed = true;
    for (const Test *test = tests; test < tests + test_count; test++) {
        bool chosen = argc == 1;
        for (int i = 1; i < argc; i++)
            chosen |= !strcmp(argv[i], test->suite) || !fnmatch(argv[i], test->name, 0);
        if (argc == 2 && !strcmp(argv[1], "--list"))
            puts(test->name);
        else if (chosen)
            passed &= run(test);
    }
    return !passed;
}
