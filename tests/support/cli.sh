# Runs tests from tests/cli, each in an empty folder, and holds what they share.
# usage: cli.sh cli_SUITE.TEST...
# shellcheck shell=bash disable=SC2317 # the tests call these

CLIPS=$CUVF_SOURCE/samples/clips
export CLIPS
SKIPPED=77
LAUNCHER=$CUVF_BUILD/cuvf
[[ -n $CUVF_EMULATE || -z ${CUVF_TEST_PADDING:-} ]] || LAUNCHER=$CUVF_BUILD/tests/cuvf

# shellcheck disable=SC2086 # these are empty, or command lines
cuvf() { timeout 300 ${CUVF_TEST_WRAPPER:-} "$LAUNCHER" $CUVF_EMULATE "$@"; }
ours() { cuvf ffmpeg -nostdin -y -v warning "$@"; }
stock() { timeout -k 5 300 ffmpeg -nostdin -y -v error "$@"; }

# preloading NAME ARGUMENTS...: `ours`, with a library from tests/support loaded after cuvf.
preloading() {
    # shellcheck disable=SC2016 # for the inner shell
    cuvf sh -c 'LD_PRELOAD=$LD_PRELOAD:$0 exec ffmpeg -nostdin -y -v warning "$@"' "$CUVF_BUILD/tests/$1.so" "${@:2}"
}

# encoding ARGUMENTS...: `ours`, with the stand-in for NVENC on a real GPU too. It describes each frame in frames.txt.
encoding() { CUVF_NVENC_LOG=frames.txt with_nvenc ours "$@"; }
with_nvenc() { LD_LIBRARY_PATH=$CUVF_BUILD/hwctx/emulator/nvenc${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "$@"; }

fail() {
    echo "line ${BASH_LINENO[-3]}: $*" >&2
    exit 1
}
skip() {
    echo "$*" >"$folder/skipped"
    exit "$SKIPPED"
}
# For commands that end before any kernel runs, whose exit status compute-sanitizer would hide.
unwrapped() { CUVF_TEST_WRAPPER=; }
need_gpu() { [ -z "$CUVF_EMULATE" ] || skip "needs a real GPU"; }
need_emulator() { [ -n "$CUVF_EMULATE" ] || skip "needs the emulator"; }
need_tool() { command -v "$1" >/dev/null || skip "needs $1"; }
need_filter() { ffmpeg -v quiet -filters | grep " $1 " >/dev/null || skip "this FFmpeg has no $1 filter"; }
avfilter_major() { ffmpeg -version | sed -n 's/^libavfilter *\([0-9]*\)\..*/\1/p'; }

# Two commands that both fail print the same nothing, so that is never equal.
equal() { [[ -n $1 && $1 = "$2" ]] || fail "$(difference "$1" "$2")"; }
difference() {
    if [[ $1$2 == *$'\n'* ]]; then
        echo "got <, not >:"
        diff <(echo "$1") <(echo "$2") | head -n 20 || true
    else
        echo "got '$1', not '$2'"
    fi
}
contains() { [[ $1 == *"$2"* ]] || fail "no '$2' in: $1"; }
lacks() { [[ $1 != *"$2"* ]] || fail "'$2' is in: $1"; }
at_least() { awk -v a="$1" -v b="$2" 'BEGIN { exit !(a == "inf" || (a != "" && a + 0 >= b + 0)) }' || fail "'$1' is below $2"; }

# refused MESSAGE COMMAND...: it fails without a crash, a hang or a leak, and says MESSAGE on one line.
refused() {
    local message=$1 output status=0
    shift
    output=$("$@" 2>&1) || status=$?
    # 124 is a time-out, and 128 + N the signal N. ffmpeg gives 255 after one that it caught.
    ((status != 0 && status != 124 && (status <= 128 || status > 128 + 31))) || fail "exit status $status from: $*"
    equal "$(grep -cF -- "$message" <<<"$output" || echo "$output")" 1
    lacks "$output" "cuvf emulator:"
    lacks "$output" "Sanitizer"
    ((status != 255)) || fail "a signal ended: $*"
}

# probe FILE ENTRY,ENTRY...: the video stream's values, in ffprobe's order, joined by commas.
probe() { ffprobe -v error -count_frames -select_streams v:0 -show_entries "stream=$2" -of default=nw=1:nk=1 "$1" | paste -sd,; }

# psnr FILE FILE: of the worst frame.
psnr() { ffmpeg -nostdin -i "$1" -i "$2" -lavfi '[0]settb=1,setpts=N[a];[1]settb=1,setpts=N[b];[a][b]psnr' -f null - 2>&1 | sed -n 's/.*PSNR.* min:\([^ ]*\).*/\1/p'; }

# Timestamps, sizes and checksums from -f framecrc.
frames() { grep -v '^#'; }

failures=0
for name in "$@"; do
    suite=${name%%.*}
    folder=$(mktemp -d)
    # A test that leaves out some of its cases writes a "skip" line for each here.
    SKIPPED_PARTS=$folder/.skipped-parts
    (
        set -Eeuo pipefail
        trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
        cd "$folder"
        # shellcheck source=/dev/null
        . "$CUVF_SOURCE/tests/cli/${suite#cli_}.sh"
        "test_${name#*.}"
    ) >"$folder/.log" 2>&1
    status=$?
    if ((status == SKIPPED)); then
        echo "skip $name: $(cat "$folder/skipped")"
    elif ((status)) || grep -qE '^cuvf emulator:|Sanitizer|runtime error:' "$folder/.log"; then
        tail -n 30 "$folder/.log"
        echo "FAIL $name"
        failures=1
    else
        echo "ok $name"
    fi
    [ ! -f "$SKIPPED_PARTS" ] || cat "$SKIPPED_PARTS"
    rm -rf "$folder"
done
exit $failures
