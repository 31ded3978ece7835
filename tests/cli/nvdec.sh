# Frames from the hardware decoder, and stock CUDA filters as neighbours. The emulator has neither.
# shellcheck shell=bash

NVDEC=(-hwaccel cuda -hwaccel_output_format cuda)

sums() { ours "$@" -an -f framecrc - | frames; }

# Decoding is exact, so where a frame was decoded must make no difference.
check_same_as_software() {
    equal "$(sums "${NVDEC[@]}" -noautorotate -i "$1" -vf "$2")" "$(sums -noautorotate -i "$1" -vf "$2")"
}

test_the_main_job() {
    need_gpu
    local clip
    for clip in "$CLIPS"/{hdr10,hlg,full-range}.mp4 ${CUVF_TEST_FOOTAGE:+"$CUVF_TEST_FOOTAGE"/*.mp4}; do
        if ! stock "${NVDEC[@]}" -i "$clip" -an -frames:v 1 -f null -; then
            echo "skip cli_nvdec.the_main_job: ffmpeg alone cannot decode ${clip##*/} with -hwaccel cuda" >>"$SKIPPED_PARTS"
            continue
        fi
        check_same_as_software "$clip" scale_cuvf=480:-2,tonemap_cuvf,hwdownload_cuvf
    done
}

test_1080_rows_stay_1080() {
    need_gpu
    stock -f lavfi -i testsrc2=1920x1080:d=0.2 -c:v libx264 -preset ultrafast in.mp4
    equal "$(sums "${NVDEC[@]}" -i in.mp4 -vf scale_cuvf=format=yuv420p,hwdownload_cuvf)" "$(sums -i in.mp4)"
}

test_a_codec_that_nvdec_refuses() {
    need_gpu
    check_same_as_software "$CLIPS/odd-size.mkv" scale_cuvf=160:120,hwdownload_cuvf
}

test_stream_loop() {
    need_gpu
    equal "$(sums "${NVDEC[@]}" -stream_loop 2 -i "$CLIPS/hlg.mp4" -vf tonemap_cuvf,hwdownload_cuvf | wc -l)" 24
}

test_between_stock_cuda_filters() {
    need_gpu
    need_filter thumbnail_cuda
    local job=scale_cuvf=160:120:format=nv12
    equal "$(sums "${NVDEC[@]}" -i "$CLIPS/interlaced.mp4" -vf "yadif_cuda,$job,thumbnail_cuda=2,hwdownload,format=nv12")" \
        "$(sums "${NVDEC[@]}" -i "$CLIPS/interlaced.mp4" \
            -vf "yadif_cuda,hwdownload,format=nv12,$job,hwdownload_cuvf,hwupload_cuda,thumbnail_cuda=2,hwdownload,format=nv12")"
}
