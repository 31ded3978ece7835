/* The functions that a part takes from other libraries. The dynamic linker cannot bind it to a library that was opened
 * privately or under another name, so each call goes through a pointer that is set here. */
#pragma once

typedef void *FindImport(const void *source, const char *name);

/* Binds every import whose name begins with `prefix`. Returns NULL, or a name that `source` lacks. */
const char *imports_bind(const char *prefix, FindImport *find, const void *source);
