# Under --auto, NVENC gets the format and the GPU that stock FFmpeg gives it, and never a surface of the decoder.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

# described COMMAND...: what the encoder got, without where the frames were.
described() {
    rm -f frames.txt
    CUVF_NVENC_LOG=frames.txt with_nvenc "$@" -v error -f framecrc - | frames >packets.txt
    cut -d' ' -f1-3,5- frames.txt | uniq -c | xargs
}
source_of_frames() { cut -d' ' -f4 frames.txt | sort -u; }

# check_encoder WHERE ARGUMENTS...: `ours` without --auto has only stock filters here.
check_encoder() {
    local expected
    expected=$(described ours "${@:2}")
    mv packets.txt expected.txt
    equal "$(described auto "${@:2}")" "$expected"
    equal "$(source_of_frames)" "$1"
    equal "$(cat packets.txt)" "$(cat expected.txt)"
}

test_the_encoder_gets_stocks_format() {
    local format
    for format in yuv420p nv12 p010le yuv444p; do
        check_encoder cuda -f lavfi -i testsrc2=64x48:d=0.2,format=$format -vf hflip -c:v hevc_nvenc
    done
    for format in rgb24 gbrp gray yuv420p10le yuvj420p yuv422p; do
        local job=(-f lavfi -i "testsrc2=64x48:d=0.2,format=$format" -vf hflip -c:v hevc_nvenc)
        equal "$(described auto "${job[@]}")" "$(described ours "${job[@]}")"
    done
}

test_the_encoder_keeps_its_gpu() {
    need_emulator
    local job=("${PATTERN[@]}" -vf hflip -c:v h264_nvenc)
    export CUVF_EMULATOR=devices=2
    check_encoder cuda "${job[@]}" -gpu 1
    equal "$(cut -d' ' -f1 frames.txt | uniq)" 1
    check_encoder cuda -init_hw_device cuda=second:1 -filter_hw_device second "${job[@]}"
    check_encoder cuda -init_hw_device cuda:1 "${job[@]}"
    CUVF_NVENC_ABSENT=0 check_encoder buffer "${job[@]}"
    equal "$(cut -d' ' -f1 frames.txt | uniq)" 1
}

test_a_rebuilt_graph_feeds_the_same_session() {
    make_changing
    local job=(-i changing.h264 -vf 'scale=iw/2:-2,hflip' -fps_mode passthrough -c:v h264_nvenc -rc-lookahead 4)
    equal "$(described ours "${job[@]}")" "$(described auto "${job[@]}")"
    equal "$(cut -d' ' -f2-4 frames.txt | uniq -c | xargs)" "6 48x32 yuv420p cuda"
}

# NVDEC has fewer surfaces than lookahead holds frames, so decoding would fail.
test_no_surface_of_the_decoder_reaches_the_encoder() {
    need_gpu
    stock -f lavfi -i testsrc2=320x240:d=4 -c:v libx264 in.mp4
    printf '1\n00:09:00,000 --> 00:10:00,000\nLate\n' >late.srt
    local filters input=(-hwaccel cuda -hwaccel_output_format cuda)
    (($(avfilter_major) < 9)) || input+=(-hwaccel_flags +unsafe_output)
    described ours -i in.mp4 -pix_fmt nv12 -c:v h264_nvenc >/dev/null
    cut -d, -f6 packets.txt >expected.txt
    for filters in hwdownload,format=nv12 null scale=iw:ih subtitles_cuvf=late.srt blackdetect_cuvf; do
        described auto "${input[@]}" -i in.mp4 -vf $filters -c:v h264_nvenc -rc-lookahead 32 >/dev/null
        equal "$filters $(cut -d, -f6 packets.txt)" "$filters $(cat expected.txt)"
    done
}
