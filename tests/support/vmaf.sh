# What the suites for VMAF share. CUVF_TEST_LIBVMAF names a Python whose PyAV has libvmaf.
# shellcheck shell=bash

need_vmaf() { ours -v quiet -filters | grep ' libvmaf_cuvf ' >/dev/null || skip "this build has no libvmaf_cuvf"; }

need_libvmaf() {
    need_vmaf
    [ -x "${CUVF_TEST_LIBVMAF:-}" ] || skip "needs CUVF_TEST_LIBVMAF, a Python with PyAV 18.1.1"
}

libvmaf() { "$CUVF_TEST_LIBVMAF" "$CUVF_SOURCE/tests/support/libvmaf.py" "$@"; }

# encoded_pair SIZE FORMAT FRAMES [QUANTISER [CLIP]]: makes reference.nut, and distorted.nut from an MPEG-4 encode of it.
encoded_pair() {
    stock -i "${5:-$CLIPS/full-range.mp4}" -an -frames:v "$3" -vf "scale=$1:out_range=tv,format=$2" -c:v rawvideo reference.nut
    stock -i reference.nut -c:v mpeg4 -q:v "${4:-12}" encoded.nut
    stock -i encoded.nut -pix_fmt "$2" -c:v rawvideo distorted.nut
}

# beside_libvmaf OPTIONS [PATTERN=]TOLERANCE...: both score distorted.nut against reference.nut, into ours.json and
# theirs.json, which must have the same keys and frames. UPLOAD=p010 gives ours that format.
beside_libvmaf() {
    local options=$1 upload=${UPLOAD:+format=$UPLOAD}
    shift
    libvmaf run distorted.nut reference.nut "$options:log_fmt=json:log_path=theirs.json"
    # The graph's parser takes one level of quoting off.
    options=${options//\\/\\\\}
    ours -i distorted.nut -i reference.nut -lavfi "[0]${upload:-null}[a];[1]${upload:-null}[b];
        [a][b]libvmaf_cuvf=${options//\'/\\\'}:log_fmt=json:log_path=ours.json" -f null -
    libvmaf compare ours.json theirs.json "$@" || fail "not as libvmaf: $options"
}

# Made-up models, which tests/vmaf has. install_model FILE FOLDER VERSION copies one to where version= looks.
install_model() { mkdir -p "$2" && cp "$CUVF_SOURCE/tests/vmaf/$1.json" "$2/$3.json"; }

# From here on, version= finds only what the test installs.
hide_real_models() { export CUVF_MODEL_PATH=$PWD/models XDG_DATA_HOME=$PWD/user XDG_DATA_DIRS=$PWD/system; }

# The numbers of the summary lines in a log.
summary() { sed -n 's/.*VMAF score: //p' | xargs; }

within() { awk -v a="$1" -v b="$2" -v most="$3" 'BEGIN { exit !(a != "" && b != "" && (a - b) ^ 2 <= most ^ 2) }' || fail "'$1' is not within $3 of '$2'"; }
