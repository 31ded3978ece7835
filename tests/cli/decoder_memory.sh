# Uploads straight from the frames of software decoders. The emulator reads pinned memory as late as it may, so a frame
# that went back to its decoder too soon gives a wrong picture.
# shellcheck shell=bash

STRAIGHT="Uploading straight from the decoder's frames"
FLIP=hflip_cuvf,hwdownload_cuvf=async_depth=8

make_clip() { stock -f lavfi -i "testsrc2=${2:-98x66}:d=1.6" "${@:3}" "$1"; }
sums() { "$@" -f framecrc - | frames | cut -d, -f5-; }

# check_flip WORDS FILE [FILTERS_BEFORE] [OPTION...]
check_flip() {
    equal "$(sums ours -v verbose "${@:4}" -i "$2" -vf "${3:-null},$FLIP" 2>log)" "$(sums stock -i "$2" -vf "${3:-null},hflip")"
    lacks "$(cat log)" "cuvf emulator:"
    "$1" "$(cat log)" "$STRAIGHT"
}

test_pictures_are_stocks_from_each_kind_of_decoder() {
    make_clip a.mp4 '' -c:v libx264 -pix_fmt yuv420p
    make_clip b.mkv '' -c:v ffv1 -pix_fmt yuv420p10le
    make_clip c.avi 96x64 -c:v mpeg2video -bf 2
    # This decoder draws each frame over the one before.
    make_clip d.mov '' -c:v qtrle -pix_fmt rgb24
    local clip
    for clip in a.mp4 b.mkv c.avi d.mov; do check_flip contains $clip '' -threads 1; done
    check_flip contains a.mp4 '' -threads 3
}

test_frames_that_stock_filters_have_cut_or_turned() {
    make_clip in.mp4 '' -c:v libx264 -pix_fmt yuv420p
    check_flip contains in.mp4 crop=50:30:14:6 -threads 1
    check_flip contains in.mp4 field=bottom,crop=iw:32 -threads 1
    check_flip lacks in.mp4 vflip -threads 1
}

test_a_stream_that_changes_size() {
    make_clip a.h264 96x64 -bf 0
    make_clip b.h264 64x48 -bf 0
    cat a.h264 b.h264 >in.h264
    local job=(-threads 1 -i in.h264 -vf "scale_cuvf=32:24,$FLIP")
    equal "$(sums ours "${job[@]}")" "$(CUVF_PIN=0 sums ours "${job[@]}")"
}

test_two_graphs_and_two_gpus_share_the_frames() {
    make_clip in.mp4 '' -c:v libx264 -pix_fmt yuv420p
    local other=0
    [ -z "$CUVF_EMULATE" ] || other=1
    CUVF_EMULATOR=devices=2 ours -threads 1 -i in.mp4 -vf $FLIP -f framecrc a.txt -vf hwupload_cuvf=device=$other,$FLIP -f framecrc b.txt
    equal "$(frames <a.txt)" "$(frames <b.txt)"
    equal "$(frames <a.txt | cut -d, -f5-)" "$(sums stock -i in.mp4 -vf hflip)"
}

test_auto_uses_it_too() {
    make_clip in.mp4 '' -c:v libx264 -pix_fmt yuv420p
    equal "$(sums cuvf --auto ffmpeg -nostdin -v verbose -threads 1 -i in.mp4 -vf hflip 2>log)" "$(sums stock -i in.mp4 -vf hflip)"
    contains "$(cat log)" "$STRAIGHT"
}

test_nothing_is_pinned_beside_a_stock_upload_or_when_turned_off() {
    make_clip in.mp4 '' -c:v libx264 -pix_fmt yuv420p
    CUVF_PIN=0 check_flip lacks in.mp4 '' -threads 1
    local job=(-v verbose -threads 1 -i in.mp4 -vf "$FLIP" -f null -)
    lacks "$(ours "${job[@]}" -vf hwupload_cuda -f null - 2>&1)" "$STRAIGHT"
    echo null >graph.txt
    if (($(avfilter_major) >= 10)); then job+=(-/vf graph.txt); else job+=(-filter_script graph.txt); fi
    lacks "$(ours "${job[@]}" -f null - 2>&1)" "$STRAIGHT"
}

test_frames_are_copied_once_the_driver_refuses() {
    need_emulator
    make_clip in.mp4 '' -c:v libx264 -pix_fmt yuv420p
    CUVF_EMULATOR=fail=cuMemHostRegister_v2:after=1 check_flip contains in.mp4 '' -threads 1
    contains "$(cat log)" "cannot pin more of the decoder's frames"
}
