#!/bin/sh
# usage: embed.sh OUTPUT.c TABLE FILE...
# Writes the C file that defines a table of EmbeddedFile.
set -eu
output=$1
table=$2
shift 2

{
    echo '#include "hwctx/jit/embedded.h"'
    echo "const EmbeddedFile ${table}[] = {"
    for file; do
        echo "{\"${file##*/}\", (const char *)(const unsigned char[]){"
        od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g; s/ //g'
        echo '0}},'
    done
    echo '{0}};'
} >"$output"
