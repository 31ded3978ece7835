#!/bin/sh
# usage: embed.sh OUTPUT.c NAME PTX [FAT_BINARY]
# Writes the C file that defines a kernel's GpuKernel.
set -eu

array() {
    echo "_Alignas(16) static const unsigned char $1[] = {"
    od -An -v -tu1 "$2" | sed 's/[0-9][0-9]*/&,/g; s/ //g'
    echo "0};"
}

{
    echo '#include "kernels/lib/kernel.h"'
    array ptx "$3"
    cubins=0
    if [ $# -gt 3 ]; then
        array cubins "$4"
        cubins=cubins
    fi
    echo "const GpuKernel GPU_KERNEL($2) = {\"$2\", (const char *)ptx, $cubins};"
} >"$1"
