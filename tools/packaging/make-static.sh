#!/bin/sh
# usage: make-static.sh OUTPUT.a ARCHIVE ARCHIVE ARCHIVE 'FUNCTION...' AR OBJCOPY CC...
# Merges the archives into one object that shows only what the shared library exports, so that no name of ours can
# clash with a program's. Each interposed FUNCTION gets the name that the linker's --wrap looks for.
set -eu

output=$1 core=$2 kernels=$3 wrapped=$4 functions=$5 ar=$6 objcopy=$7
shift 7
object=${output%.a}-static.o
"$@" -r -nostdlib -Wl,--whole-archive "$core" "$kernels" "$wrapped" -Wl,--no-whole-archive -o "$object"

set --
for name in $functions; do
    set -- "$@" --redefine-sym "$name=__wrap_$name"
done
"$objcopy" --localize-hidden --wildcard --localize-symbol='gpu_kernel_*' "$@" "$object"
rm -f "$output"
"$ar" rcsD "$output" "$object"
rm "$object"
