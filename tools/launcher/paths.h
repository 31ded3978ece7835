/* Finding programs, and cuvf's own files. Every `path` holds PATH_MAX. */
#pragma once

#include <limits.h>
#include <stdbool.h>

#define LOADER_FILE "libcuvf.so.1"

/* Finds one of our files, by its place in a build folder or else in an installation's library folder. */
bool find_own_file(const char *built, const char *installed, char *path);

/* Looks `name` up as the shell would, and takes the first that `fits`. */
bool find_program(const char *name, bool (*fits)(const char *path), char *path);

bool is_file(const char *path);
bool is_runnable(const char *path);

/* Makes the folders above a file. False, after a message, if it cannot. */
bool make_folders_for(char *path);
