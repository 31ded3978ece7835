# FFmpeg's NVENC encoders on the stand-in library, whose packets are the frames' samples.
# shellcheck shell=bash

PATTERN=(-f lavfi -i 'testsrc2=100x70:d=0.4')
UPLOAD=(-init_hw_device cuda=gpu -filter_hw_device gpu)

described() { uniq -c frames.txt | xargs && rm frames.txt; }
sums() { frames | cut -d, -f5,6; }
client() { with_nvenc cuvf "$CUVF_BUILD/tests/nvenc_client" "$@"; }

# check_samples FORMAT FILTER ENCODER...: the packets are what the rawvideo encoder gives.
check_samples() {
    encoding "${UPLOAD[@]}" "${PATTERN[@]}" -vf "format=$1,$2" -c:v "${@:3}" -f rawvideo encoded.raw
    stock "${PATTERN[@]}" -vf "format=$1" -f rawvideo expected.raw
    cmp encoded.raw expected.raw
}

test_software_frames_come_through_input_buffers() {
    unwrapped
    local entry format
    for entry in yuv420p:420 nv12:420 p010le:420 yuv444p:444 yuv444p16le:444 bgra:420 rgba:420; do
        format=${entry%:*}
        check_samples "$format" null hevc_nvenc
        equal "$(described | cut -d' ' -f1-5,8)" "10 0 100x70 $format buffer ${entry#*:}"
    done
}

test_cuda_frames_are_read_in_place() {
    unwrapped
    local format upload
    for upload in hwupload hwupload_cuvf; do
        for format in yuv420p nv12 p010le yuv444p yuv444p16le; do
            check_samples $format $upload hevc_nvenc
            equal "$(described | cut -d' ' -f1-5)" "10 0 100x70 $format cuda"
        done
    done
}

test_the_log_has_the_colour_tags() {
    unwrapped
    local codec
    for codec in h264 hevc; do
        encoding -i "$CLIPS/full-range.mp4" -vf hwupload_cuvf -c:v ${codec}_nvenc -f null -
        equal "$(described)" "8 0 320x240 yuv420p cuda pc bt709 420"
    done
    encoding -i "$CLIPS/hlg.mp4" -vf hwupload_cuvf -c:v hevc_nvenc -f null -
    equal "$(described)" "8 0 640x360 p010le cuda tv bt2020nc 420"
}

test_h264_takes_only_8_bits() {
    unwrapped
    refused "10 bit encode not supported" encoding -i "$CLIPS/hlg.mp4" -vf hwupload_cuvf -c:v h264_nvenc -f null -
}

test_a_container_gets_every_packet_with_its_time() {
    unwrapped
    encoding "${PATTERN[@]}" -pix_fmt nv12 -c:v h264_nvenc -bf 2 -flags +global_header -f framecrc encoded.txt
    equal "$(frames <encoded.txt | cut -d, -f3,5,6)" "$(stock "${PATTERN[@]}" -pix_fmt nv12 -f framecrc - | frames | cut -d, -f3,5,6)"
}

test_a_gpu_without_an_encoder_refuses_the_session() {
    unwrapped
    export CUVF_NVENC_ABSENT=3,0
    refused "OpenEncodeSessionEx failed: unsupported device (2)" \
        encoding "${PATTERN[@]}" -vf format=nv12,hwupload_cuvf -c:v h264_nvenc -f null -
}

test_ffmpeg_goes_on_to_a_gpu_with_an_encoder() {
    need_emulator
    export CUVF_EMULATOR=devices=3 CUVF_NVENC_ABSENT=0
    encoding "${PATTERN[@]}" -pix_fmt nv12 -c:v h264_nvenc -f null -
    equal "$(described | cut -d' ' -f1,2,5)" "10 1 buffer"
    encoding -init_hw_device cuda=gpu:2 -filter_hw_device gpu "${PATTERN[@]}" -vf format=nv12,hflip_cuvf -c:v h264_nvenc -f null -
    equal "$(described | cut -d' ' -f1,2,5)" "10 2 cuda"
}

test_emulate_finds_it_unless_the_user_has_another() {
    need_emulator
    local job=("${PATTERN[@]}" -pix_fmt nv12 -c:v h264_nvenc -f null -) own=$PWD/libnvidia-encode.so.1
    loaded() { LD_DEBUG=files "$@" "${job[@]}" 2>&1 | sed -n 's/.*calling init: \(.*libnvidia-encode.*\)/\1/p' | sort -u; }
    CUVF_NVENC_LOG=frames.txt ours "${job[@]}"
    equal "$(described | cut -d' ' -f1)" 10
    cp "$CUVF_BUILD/hwctx/emulator/nvenc/libnvidia-encode.so.1" .
    equal "$(LD_LIBRARY_PATH=$PWD:${LD_LIBRARY_PATH:-} loaded ours)" "$own"
    # shellcheck disable=SC2016 # for the inner shell
    equal "$(loaded cuvf sh -c 'LD_PRELOAD=$LD_PRELOAD:$0 exec ffmpeg -nostdin "$@"' "$own")" "$own"
}

test_it_warns_once_that_its_files_cannot_be_played() {
    local job=("${PATTERN[@]}" -pix_fmt nv12 -c:v h264_nvenc -f null -)
    equal "$(with_nvenc ours "${job[@]}" 2>&1 | grep -c "cannot be played")" 1
    lacks "$(encoding "${job[@]}" 2>&1)" "cannot be played"
}

test_a_careful_client_gets_its_samples() {
    unwrapped
    client none >packet
    equal "$(wc -c <packet) $(tr -d a <packet | wc -c)" "4608 0"
}

test_each_mistake_is_named() {
    unwrapped
    local mistake message
    while read -r mistake message; do
        client "$mistake" >packet 2>complaints </dev/null || true
        contains "$mistake: $(grep -m 1 '^cuvf emulator: NVENC: ' complaints)" "$message"
    done <<'LIST'
version parameters of its version
context belongs to another context
host not in live device memory
freed not in live device memory
tall run past the end of their allocation
small a surface of 62x48 for pictures of 64x48
pitch a pitch of 510
format an unknown buffer format
chroma the session's chroma format
other-pitch not that of its surface
unmapped expected a mapped resource
impatient frame 0 is collected while it is held
taken-back frame 0 is taken back while it is held
recycled frame 0 changed after it was sent
leak outlived its session
LIST
}

test_a_missing_fence_gives_a_wrong_packet() {
    need_emulator
    client no-fence >packet
    equal "$(tr -d a <packet | wc -c)" 4608
}

# check_filters GRAPH ENCODER...: the encoder gets what a download would, from enough frames to go round the pools.
check_filters() {
    local input=(-f lavfi -i 'testsrc2=100x70:d=2,format=nv12')
    equal "$(encoding "${input[@]}" -vf "$1" -c:v "${@:2}" -f framecrc - | sums)" \
        "$(ours "${input[@]}" -vf "$1,hwdownload_cuvf" -f framecrc - | sums)"
    equal "$(described | cut -d' ' -f5)" cuda
}

test_filters_feed_the_encoder() {
    local graph
    for graph in scale_cuvf=50:34 scale_cuvf=format=yuv420p scale_cuvf=format=p010le scale_cuvf=format=yuv444p \
        crop_cuvf=62:30:6:4,hflip_cuvf pad_cuvf=130:74 transpose_cuvf bwdif_cuvf atadenoise_cuvf unsharp_cuvf; do
        check_filters $graph hevc_nvenc
    done
}

test_frames_stay_intact_while_they_are_held() {
    local options
    for options in '-delay 0' '-bf 3 -delay 0' '-rc-lookahead 20' '-rc-lookahead 32 -bf 4'; do
        # shellcheck disable=SC2086 # a list of options
        check_filters scale_cuvf=64:48,eq_cuvf=1.2 h264_nvenc $options
    done
}

test_a_repeated_frame_is_not_drawn_over() {
    local logo='color=red@0.5:30x20:r=50,format=rgba[logo]'
    check_filters "$logo;[in]hwupload_cuvf,fps=50[main];[main][logo]overlay_cuvf=t*20:4:shortest=1" h264_nvenc -rc-lookahead 8
}

test_hdr_reaches_h264_as_sdr() {
    local job=(-i "$CLIPS/hdr10.mp4" -frames:v 6) graph=scale_cuvf=160:-2,tonemap_cuvf
    equal "$(encoding "${job[@]}" -vf $graph -c:v h264_nvenc -f framecrc - | sums)" \
        "$(ours "${job[@]}" -vf $graph,hwdownload_cuvf -f framecrc - | sums)"
    equal "$(described)" "6 0 160x90 nv12 cuda tv bt709 420"
}

test_a_ladder_has_a_session_for_each_rung() {
    encoding "${PATTERN[@]}" -filter_complex 'format=nv12,hwupload_cuvf,split[a][b];[b]scale_cuvf=50:34[c]' \
        -map '[a]' -c:v hevc_nvenc -rc-lookahead 4 -f rawvideo large.raw -map '[c]' -c:v h264_nvenc -f rawvideo small.raw
    cmp large.raw <(stock "${PATTERN[@]}" -vf format=nv12 -f rawvideo -)
    cmp small.raw <(ours "${PATTERN[@]}" -vf format=nv12,scale_cuvf=50:34,hwdownload_cuvf -f rawvideo -)
}
