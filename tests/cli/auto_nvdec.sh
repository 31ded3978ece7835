# cuvf --nvdec, held against --auto alone. On the emulator, a stand-in hands software frames on as NVDEC would.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

decoding() {
    if [ -n "$CUVF_EMULATE" ]; then
        CUVF_NVDEC=1 preloading false_nvdec -v info -hide_banner -nostats "$@"
    else
        plainly "$@"
    fi
}
plainly() { cuvf --nvdec ffmpeg -nostdin -y -hide_banner -nostats "$@"; }

# check_exact RUNNER WHERE ARGUMENTS...
check_exact() {
    equal "$("$1" "${@:3}" -f framecrc - 2>log)" "$(auto -v error "${@:3}" -f framecrc -)"
    contains "$(cat log)" "$2"
    lacks "$(cat log)" "cuvf emulator:"
}

test_pictures_and_formats_are_those_of_auto_alone() {
    local clip filters
    for clip in hlg full-range interlaced rotated; do
        for filters in null scale=iw/2:-2,unsharp crop=100:60:10:6,il yadif=1,fps=10; do
            check_exact decoding "is decoded on the GPU" -i "$CLIPS/$clip.mp4" -vf $filters
        done
    done
}

test_a_stream_that_changes_size() {
    stock -f lavfi -i testsrc2=320x180:d=0.3 -c:v libx264 -bf 0 a.h264
    stock -f lavfi -i testsrc2=256x192:d=0.3 -c:v libx264 -bf 0 b.h264
    cat a.h264 b.h264 >changing.h264
    check_exact decoding "is decoded on the GPU" -i changing.h264 -vf hflip,scale=160:90
}

test_frames_stay_on_the_gpu_into_nvenc() {
    local job=(-i "$CLIPS/interlaced.mp4" -vf 'bwdif,scale=176:144' -c:v h264_nvenc -rc-lookahead 8)
    CUVF_NVENC_LOG=frames.txt with_nvenc check_exact decoding "Left on the CPU: nothing." "${job[@]}"
    equal "$(cut -d' ' -f2-4 frames.txt | sort -u)" "176x144 yuv420p cuda"
}

test_what_nvdec_refuses_or_would_reduce_is_decoded_in_software() {
    local format
    for format in yuv422p yuv444p; do
        stock -f lavfi -i testsrc2=320x180:d=0.2 -pix_fmt $format -c:v libx264 in.mp4
        check_exact plainly "is decoded in software" -i in.mp4 -vf hflip
    done
    stock -f lavfi -i testsrc2=320x180:d=0.2 -pix_fmt yuvj422p -c:v mjpeg in.avi
    check_exact plainly "is decoded in software" -i in.avi -vf hflip
    stock -f lavfi -i testsrc2=16x16:d=0.2 -c:v libx264 in.mp4
    check_exact plainly "is decoded in software" -i in.mp4 -vf hflip
    check_exact plainly "is decoded in software" -i "$CLIPS/odd-size.mkv" -vf hflip
}

test_a_device_made_for_filters_does_not_keep_decoding_in_software() {
    check_exact decoding "is decoded on the GPU" -init_hw_device cuda -i "$CLIPS/full-range.mp4" -vf hflip
}

test_an_input_that_has_chosen_is_left_alone() {
    local choice
    for choice in '-c:v h264' '-hwaccel none'; do
        # shellcheck disable=SC2086 # an option and its value
        check_exact plainly "is decoded in software" $choice -i "$CLIPS/full-range.mp4" -vf hflip
    done
}

test_newer_codecs_are_exact() {
    need_gpu
    check_exact plainly "is decoded on the GPU" -i "$CLIPS/vp9.webm" -vf scale=160:-2
    # Not every card decodes AV1.
    local where="on the GPU"
    stock -hwaccel cuda -c:v av1 -i "$CLIPS/av1.mkv" -f null - 2>/dev/null || where="in software"
    check_exact plainly "is decoded $where" -i "$CLIPS/av1.mkv" -vf scale=160:-2
}

test_older_codecs_are_within_50_decibels() {
    need_gpu
    local codec job=(-i in.mkv -vf hflip -c:v ffv1)
    for codec in mpeg2video mpeg4 'mjpeg -pix_fmt yuvj420p'; do
        # shellcheck disable=SC2086 # a name and options
        stock -f lavfi -i testsrc2=320x240:d=1 -q:v 3 -c:v $codec in.mkv
        contains "$(plainly "${job[@]}" ours.mkv 2>&1)" "is decoded on the GPU"
        auto -v error "${job[@]}" stock.mkv
        equal "$(describe ours.mkv)" "$(describe stock.mkv)"
        at_least "$(psnr ours.mkv stock.mkv)" 50
    done
}

test_frames_from_the_users_own_hwaccel() {
    need_gpu
    local clip job=(-vf 'scale=iw/2:-2,unsharp,il,eq=contrast=1.1' -pix_fmt yuv420p -c:v ffv1)
    for clip in interlaced.mp4 hlg.mp4 rotated.mp4; do
        auto -v warning -hwaccel cuda -hwaccel_output_format cuda -i "$CLIPS/$clip" "${job[@]}" ours.mkv
        auto -v warning -i "$CLIPS/$clip" "${job[@]}" expected.mkv
        at_least "$(psnr ours.mkv expected.mkv)" 40
    done
}
