#pragma once

/* cuvf info PROGRAM. Returns the exit status. */
int info(const char *name);
