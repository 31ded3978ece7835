#!/bin/sh
# usage: list-imports.sh OUTPUT NM ARCHIVE...
# Writes a line IMPORT(name) for each function of FFmpeg or of a module's library that the archives call and lack.
set -eu

output=$1 nm=$2
shift 2
"$nm" -P "$@" | awk '
    $1 !~ /^(av|ass_|Fc|FT_|hb_|fribidi_|json_|protobuf_c_)/ { next }
    $2 == "U" { called[$1] }
    $2 ~ /^[TDR]$/ { defined[$1] }
    END { for (name in called) if (!(name in defined)) print "IMPORT(" name ")" }' | sort >"$output"
