#pragma once

/* cuvf get-model. With no name, it lists them. Returns the exit status. */
int get_model(const char *name);
