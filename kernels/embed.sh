#!/bin/sh
# usage: embed.sh OUTPUT.c NAME [PTX [FAT_BINARY]]
# Writes the C file that defines a kernel's GpuKernel. Without PTX, the kernel is one that the build leaves out.
set -eu

# The assembler reads a file many times faster than a compiler reads its bytes as numbers.
array() {
    printf '__asm__(".pushsection .rodata; .balign 16; %s: .incbin \\"%s\\"; .byte 0; .popsection");\n' "$1" "$2"
    echo "extern const char $1[] __attribute__((visibility(\"hidden\")));"
}

# Comments and spaces are a quarter of the PTX.
short_ptx=${1%.c}.short
[ $# -lt 3 ] || sed -E 's|//.*||; s/[[:space:]]+/ /g; s/^ //; s/, /,/g; /^$/d' "$3" >"$short_ptx"

{
    echo '#include "kernels/lib/kernel.h"'
    [ $# -lt 3 ] || array "ptx_$2" "$short_ptx"
    [ $# -lt 4 ] || array "cubins_$2" "$4"
    echo "const GpuKernel GPU_KERNEL($2) = {\"$2\", ${3:+ptx_$2,} ${4:+cubins_$2}};"
} >"$1"
