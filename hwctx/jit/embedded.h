/* Text files that the build puts into the library, so that compiling a kernel needs no installation. */
#pragma once

typedef struct EmbeddedFile {
    const char *name, *text;
} EmbeddedFile;

/* Each ends with a NULL name. The emulator's first is to be included ahead of the source. */
extern const EmbeddedFile kernel_headers[];
extern const EmbeddedFile emulator_headers[];
