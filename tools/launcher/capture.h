/* Running a program for what it prints, or for its exit status. */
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

/* Runs a command to its end, with these as its standard output and error. Returns its exit status, or -1. */
int run_to_end(char *const *command, int output, int errors);
