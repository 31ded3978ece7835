#include "imports.h"

#include <stddef.h>
#include <string.h>

/* C cannot pass on arguments that it does not know, so the jump through the pointer is assembly. */
#if defined(__x86_64__)
#define JUMP(pointer) "endbr64\n jmp *" pointer "(%rip)\n"
#elif defined(__aarch64__)
#define JUMP(pointer) "hint 34\n adrp x16, " pointer "\n ldr x16, [x16, :lo12:" pointer "]\n br x16\n"
#else
#error "cuvf runs on x86-64 and AArch64"
#endif

#define IMPORT(name)                                                                                \
    __attribute__((used, visibility("hidden"))) void *import_##name;                                \
    __asm__(".pushsection .text\n .balign 16\n .globl " #name "\n .hidden " #name "\n .type " #name \
            ", %function\n" #name ":\n" JUMP("import_" #name) ".popsection");
#include "import_list.h"
#undef IMPORT

#define IMPORT(name) {#name, &import_##name},
static const struct {
    const char *name;
    void **pointer;
} imports[] = {
#include "import_list.h"
};

const char *imports_bind(const char *prefix, FindImport *find, const void *source)
{
    for (size_t i = 0; i < sizeof(imports) / sizeof(*imports); i++) {
        if (!strncmp(imports[i].name, prefix, strlen(prefix)) && !(*imports[i].pointer = find(source, imports[i].name)))
            return imports[i].name;
    }
    return NULL;
}
