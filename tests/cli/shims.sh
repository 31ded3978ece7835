# cuvf make-shims.
# shellcheck shell=bash disable=SC2016 # quoted commands are for an inner shell

JOB=(-nostdin -hide_banner -nostats -f lavfi -i testsrc2=64x48:d=0.2 -vf hflip -f framecrc -)

make_shims() { "$CUVF_BUILD/cuvf" make-shims ${CUVF_EMULATE:+"$CUVF_EMULATE"} "$@"; }

# false_ffmpeg FOLDER COMMAND
false_ffmpeg() {
    mkdir -p "$1"
    printf '#!/bin/sh\n%s\n' "$2" >"$1/ffmpeg"
    cp "$1/ffmpeg" "$1/ffprobe"
    chmod +x "$1"/ff*
}

test_they_run_ffmpeg_with_the_flags() {
    make_shims --auto new/folder >/dev/null
    equal "$(CUVF_AUTO_ALWAYS=1 new/folder/bin/ffmpeg "${JOB[@]}" 2>log)" "$(ffmpeg -v error "${JOB[@]}")"
    contains "$(cat log)" "moved to the GPU: hflip"
    equal "$(new/folder/bin/ffmpeg -version 2>&1)" "$(ffmpeg -version 2>&1)"
    equal "$(new/folder/bin/ffprobe -version 2>&1)" "$(ffprobe -version 2>&1)"
    contains "$(cuvf info new/folder/bin/ffmpeg)" "self-check passed"
    make_shims new/folder >/dev/null
    lacks "$(new/folder/bin/ffmpeg "${JOB[@]}" 2>&1)" "cuvf --auto"
}

test_status_signals_and_streams_are_the_programs() {
    false_ffmpeg real 'case $1 in copy) cat; echo $$ >&2; exit 9 ;; -version) ;; wait) trap "exit 42" TERM; touch ready; while sleep 0.05; do :; done ;; esac'
    make_shims shims real/ffmpeg >/dev/null
    local status=0 job
    echo through >in
    shims/bin/ffmpeg copy <in >out 2>pid &
    job=$!
    wait $job || status=$?
    equal "$status $(cat out) $(cat pid)" "9 through $job"
    shims/bin/ffmpeg wait &
    job=$!
    until [ -e ready ]; do sleep 0.05; done
    kill $job
    wait $job || status=$?
    equal $status 42
}

test_paths_and_arguments_stay_text() {
    local awkward=$'it\'s "a" $(touch bad) `touch bad` *\\ %s\né'
    false_ffmpeg "$awkward" 'printf "<%s>" "$@"'
    make_shims "./-$awkward shims" "$awkward/ffmpeg" >/dev/null
    equal "$(cd / && "$OLDPWD/-$awkward shims/bin/ffprobe" "$awkward" '' '*')" "<$awkward><><*>"
    [ ! -e bad ] || fail "a path was run"
}

test_a_shim_never_calls_itself() {
    local real
    real=$(realpath "$(command -v ffmpeg)")
    mkdir links
    ln -s "$real" links/ffmpeg
    PATH=$PWD/shims/bin:$PWD/links:$PATH
    make_shims shims >/dev/null
    contains "$(make_shims shims)" "shims/bin/ffmpeg runs $real"
    ln -sf ../shims/bin/ffmpeg links/ffmpeg
    contains "$(timeout 20 links/ffmpeg -v quiet -filters)" scale_cuvf
    refused "is a shim already" make_shims other shims/bin/ffmpeg

    false_ffmpeg wrapper 'exec ffmpeg "$@"'
    make_shims shims wrapper/ffmpeg >/dev/null 2>&1
    refused "leads back to its own shim" timeout 20 shims/bin/ffmpeg -version
}

test_mistakes_are_named_and_nothing_is_lost() {
    false_ffmpeg mine/bin 'echo mine'
    refused "is not a shim" make_shims mine
    equal "$(mine/bin/ffmpeg)" mine
    refused "no such program" make_shims shims ./absent
    refused "usage: cuvf" make_shims
    refused "usage: cuvf" make_shims ''
    refused "usage: cuvf" make_shims a b c
    touch file
    refused "Not a directory" make_shims file
    need_tool cc
    cc -x c - -o static <<<'int printf(const char *, ...); int main(void) { printf("Parsed_%s_%d", "", 0); }'
    refused "Get a shared FFmpeg" make_shims shims ./static
    [ ! -e shims ] || fail "a folder was left"
}
