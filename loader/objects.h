/* The shared objects of this process, and the symbols in them. */
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>

typedef const struct link_map *Object;

/* Comes before all other calls. */
void objects_prepare(void);

/* NULL if the address is in none. */
Object object_at(const void *address);
Object loader_object(void);
bool is_program(Object object);
bool is_cuvf(Object object);
bool loaded_before(Object earlier, Object later);

/* The loader's constructor notes the objects that came with the program. Those are global, and never unloaded. */
void objects_note_start(void);
bool came_with_program(Object object);

/* A scope of the object and what it needs. The object stays loaded from then on. It can take a millisecond. */
void *object_scope(Object object);

/* `scope` may be RTLD_NEXT or RTLD_DEFAULT, and `version` NULL. */
void *symbol_in(void *scope, const char *name, const char *version);

/* In the object and what it needs. */
void *symbol_below(Object object, const char *name, const char *version);

/* In any object but cuvf's own, also one that was opened privately. */
void *symbol_anywhere(const char *name, const char *version);

/* Opens a library from the folder of `neighbour`, which may be NULL, or else from the usual places. */
void *open_beside(Object neighbour, const char *file);

/* Opens a library by its path, with all symbols bound. On failure, `reason` has the dynamic linker's words. */
void *open_now(const char *path, const char **reason);

/* The loader's folder, with links followed. `folder` holds PATH_MAX. */
bool find_loader_folder(char *folder);
