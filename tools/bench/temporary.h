#pragma once

/* Writes `text` to a new file, which is removed at exit, and gives its path. If that fails it says so, and gives a path
 * at which there is no file, so that only the cases which need it fail. */
const char *temporary_file(const char *extension, const char *text);
