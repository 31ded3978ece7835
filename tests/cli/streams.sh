# Streams that change as they play, and the filters that the ffmpeg tool appends by itself.
# shellcheck shell=bash

# part SIZE FORMAT [OPTIONS...]: four frames of one grey-blue, whatever the tags say of them.
part() {
    stock -f lavfi -i "color=0x6080a0:$1:d=0.16,format=rgb24" -vf "scale=$3,format=$2" "${@:4}" -c:v libx264 -bf 0 -crf 1 -f h264 -
}
BT709=(out_color_matrix=bt709 -colorspace bt709 -color_range tv)
TO_NVENC=(-c:v hevc_nvenc -f rawvideo frames.raw)

changing_stream() {
    {
        part 128x96 yuv420p "${BT709[@]}"
        part 192x144 yuv420p "${BT709[@]}"
        part 192x144 yuv420p10le "${BT709[@]}"
        part 192x144 yuvj420p out_color_matrix=bt709:out_range=pc -colorspace bt709 -color_range pc
        part 192x144 yuv420p out_color_matrix=bt601 -colorspace bt470bg -color_range tv
        part 128x96 yuv420p "${BT709[@]}"
    } >changing.h264
}

# check_colour SIZE FORMAT COUNT: frames.raw has that many frames, all of the grey-blue in limited-range BT.709.
check_colour() {
    stock -f rawvideo -s "$1" -pix_fmt "$2" -i frames.raw -c:v ffv1 seen.mkv
    stock -f lavfi -i "color=black:$1,format=yuv420p,lutyuv=y=122:u=145:v=113" -frames:v "$3" -c:v ffv1 expected.mkv
    equal "$(probe seen.mkv nb_read_frames)" "$3"
    at_least "$(psnr seen.mkv expected.mkv)" 44
}

distinct() { cut -d' ' -f"$1" frames.txt | uniq -c | xargs; }

check_changes() {
    changing_stream
    rm -f frames.*
    encoding "$@" -i changing.h264 -vf tonemap_cuvf -fps_mode passthrough "${TO_NVENC[@]}"
    equal "$(distinct 2,3,5,6)" "24 128x96 nv12 tv bt709"
    check_colour 128x96 nv12 24
}

test_an_encoder_gets_one_size_and_colour_throughout() { check_changes; }

# NVDEC refuses the 10-bit part on most cards, so the job also falls back to software and returns.
test_the_same_from_nvdec() {
    need_gpu
    check_changes -hwaccel cuda -hwaccel_output_format cuda
}

test_an_encoder_keeps_its_depth() {
    changing_stream
    encoding -i changing.h264 -vf scale_cuvf=64:-2 -fps_mode passthrough "${TO_NVENC[@]}"
    equal "$(distinct 2,3)" "24 64x48 yuv420p"
}

test_a_download_gets_every_frame() {
    changing_stream
    ours -i changing.h264 -vf tonemap_cuvf,hwdownload_cuvf -fps_mode passthrough -pix_fmt yuv420p -f rawvideo frames.raw
    check_colour 128x96 yuv420p 24
}

test_sdr_to_hdr_and_back() {
    part 128x96 yuv420p "${BT709[@]}" >sdr.h264
    stock -i "$CLIPS/hdr10.mp4" -frames:v 4 -s 128x96 -c:v libx264 -bf 0 -color_trc smpte2084 hdr.h264
    cat sdr.h264 hdr.h264 sdr.h264 >mixed.h264
    sums() { ours -i "$1" -vf tonemap_cuvf,hwdownload_cuvf -fps_mode passthrough -f framecrc - | frames | cut -d, -f6; }
    equal "$(sums mixed.h264)" "$(sums sdr.h264 && sums hdr.h264 && sums sdr.h264)"
}

test_stream_loop() {
    encoding -stream_loop 2 -i "$CLIPS/full-range.mp4" -vf scale_cuvf=32:24 "${TO_NVENC[@]}"
    equal "$(distinct 2)" "24 32x24"
}

test_the_size_option_scales_on_the_gpu() {
    changing_stream
    encoding -i changing.h264 -vf tonemap_cuvf -s 48x20 -fps_mode passthrough "${TO_NVENC[@]}"
    equal "$(distinct 2)" "24 48x20"
    check_colour 48x20 nv12 24
}

# NVENC keeps the size that it was opened with, so a spy stands in for it here.
test_noautoscale_lets_the_size_change() {
    changing_stream
    preloading encoder_spy -i changing.h264 -vf tonemap_cuvf -noautoscale -fps_mode passthrough -f null -
    equal "$(distinct 1)" "4 128x96 16 192x144 4 128x96"
}

# Before 7.1 these options only label the output, for CPU frames too.
test_colorspace_and_color_range_options() {
    part 64x48 yuvj420p out_color_matrix=bt601:out_range=pc -colorspace bt470bg -color_range pc >in.h264
    encoding -i in.h264 -vf scale_cuvf=32:24 -colorspace bt709 -color_range tv -fps_mode passthrough "${TO_NVENC[@]}"
    if (($(avfilter_major) < 10)); then
        equal "$(distinct 2)" "4 32x24"
    else
        equal "$(distinct 2,3,5,6)" "4 32x24 yuv420p tv bt709"
        check_colour 32x24 yuv420p 4
    fi
}

test_no_flag_is_needed_for_a_cpu_encoder() {
    ours -i "$CLIPS/hlg.mp4" -vf scale_cuvf=128:-2,hwdownload_cuvf out.mp4
    equal "$(probe out.mp4 width,height,pix_fmt,nb_read_frames)" 128,72,yuv420p10le,8
}
