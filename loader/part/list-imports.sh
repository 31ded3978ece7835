#!/bin/sh
# usage: list-imports.sh OUTPUT NM ARCHIVE
# Writes a line IMPORT(name) for each function of FFmpeg or of a module's library that the archive calls and lacks.
set -eu

"$2" -P "$3" | awk '
    $1 !~ /^(av|ass_|Fc|FT_|hb_|fribidi_|json_)/ { next }
    $2 == "U" { called[$1] }
    $2 ~ /^[TDR]$/ { defined[$1] }
    END { for (name in called) if (!(name in defined)) print "IMPORT(" name ")" }' | sort >"$1"
