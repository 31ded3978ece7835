/* The test program's harness. A file's tests form a suite that is named after it.
 *
 * Frames, graphs and memory from the support code are freed when the test ends, or by release_since().
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <libavutil/common.h>

void add_test(const char *file, const char *name, void (*run)(void));

#define TEST(name)                                                 \
    static void test_##name(void);                                 \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        add_test(__FILE__, #name, test_##name);                    \
    }                                                              \
    static void test_##name(void)

__attribute__((noreturn, format(printf, 3, 4))) void fail_at(const char *file, int line, const char *format, ...);
__attribute__((noreturn)) void skip(const char *reason);

/* Says which case of a loop is running, for a failure's message. */
__attribute__((format(printf, 1, 2))) void trying(const char *format, ...);

void check_near_at(const char *file, int line, const char *what, double actual, double expected, double tolerance);
void check_at_most_at(const char *file, int line, const char *what, double actual, double limit);
void check_ok_at(const char *file, int line, const char *what, int status);

#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s", #condition))
#define CHECK_NEAR(actual, expected, tolerance) \
    check_near_at(__FILE__, __LINE__, #actual, (double)(actual), (double)(expected), tolerance)
#define CHECK_EQUAL(actual, expected) CHECK_NEAR(actual, expected, 0)
#define CHECK_AT_MOST(actual, limit) check_at_most_at(__FILE__, __LINE__, #actual, (double)(actual), (double)(limit))
#define CHECK_OK(call) check_ok_at(__FILE__, __LINE__, #call, call)

/* Runs the body for each element of an array, through the pointer `item`. */
#define EACH(item, array) for (__typeof__(&(array)[0]) item = (array); item < (array) + FF_ARRAY_ELEMS(array); item++)

/* Whether a check in `body` fails, for testing the checks themselves. Nothing is printed. */
bool fails(void (*body)(void));

void at_test_end(void (*release)(void *resource), void *resource);
size_t resource_mark(void);
void release_since(size_t mark);

/* Zeroed memory, and formatted text. */
void *scratch(size_t size);
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);

/* A path in the source tree, and a new file in a temporary folder. */
const char *source_path(const char *relative);
const char *temporary_file(const char *name, const void *contents, size_t size);

/* Of a file that is not empty, up to 64 KiB. */
char *file_text(const char *path);

/* In the environment, until the test ends. */
void set_variable(const char *name, const char *value);

/* What FFmpeg's log has had since the test began or since clear_log(), down to the info level. */
void clear_log(void);
const char *logged_text(void);
const char *logged_errors(void);
bool logged(const char *part);
int logged_lines(int level);

/* A call gave AVERROR(EINVAL), and logged one error, which has `message`. It clears the log. */
void check_one_refusal(int status, const char *message);
