#!/bin/sh
# usage: make-static.sh OUTPUT.a ARCHIVE ARCHIVE 'FUNCTION...' AR OBJCOPY CC...
# Merges the archives into one object that shows only what the shared library exports, so that no name of ours can
# clash with a program's. Each interposed FUNCTION gets the name that the linker's --wrap looks for.
set -eu

output=$1 core=$2 wrapped=$3 functions=$4 ar=$5 objcopy=$6
shift 6
object=${output%.a}-static.o
"$@" -r -nostdlib -Wl,--whole-archive "$core" "$wrapped" -Wl,--no-whole-archive -o "$object"

set --
for name in $functions; do
    set -- "$@" --redefine-sym "$name=__wrap_$name"
done
"$objcopy" --localize-hidden "$@" "$object"
rm -f "$output"
"$ar" rcsD "$output" "$object"
rm "$object"
