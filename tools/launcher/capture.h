/* Running a program for what it prints. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Capture {
    char *bytes; /* the caller's */
    size_t capacity, size;
    char problem[512]; /* after a failure: one line, without a full stop */
} Capture;

/* Runs a program on PATH, which reads what `input` caught, or nothing if that is NULL. False if the program fails or
 * fills `output`. It does not outlive this process. */
bool capture(char *const *command, const Capture *input, Capture *output);
