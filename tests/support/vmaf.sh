# What the suites for VMAF share. CUVF_TEST_LIBVMAF names a Python whose PyAV has libvmaf.
# shellcheck shell=bash

need_libvmaf() {
    ours -v quiet -filters | grep ' libvmaf_cuvf ' >/dev/null || skip "this build has no libvmaf_cuvf"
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
