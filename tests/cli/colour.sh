# The colour filters in the real tool.
# shellcheck shell=bash

test_hdr10_output_reaches_the_file() {
    (($(avfilter_major) >= 10)) || skip "ffmpeg hands HDR metadata to encoders from 7.0 on"
    ours -i "$CLIPS/hlg.mp4" -frames:v 2 -vf scale_cuvf=64:64,tonemap_cuvf=t=pq:target_nits=600,hwdownload_cuvf \
        -c:v libx264 -preset ultrafast out.h264
    equal "$(probe out.h264 pix_fmt,color_space,color_transfer,color_primaries)" yuv420p10le,bt2020nc,smpte2084,bt2020
    local side_data
    side_data=$(ffprobe -v error -show_frames out.h264)
    contains "$side_data" max_luminance=6000000/10000
    contains "$side_data" max_content=600
}

test_converted_tags_reach_the_file() {
    ours -i "$CLIPS/full-range.mp4" -frames:v 2 -vf scale_cuvf=64:64,colorspace_cuvf=bt2020:range=tv,hwdownload_cuvf \
        -c:v ffv1 out.mkv
    equal "$(probe out.mkv color_range,color_space,color_transfer,color_primaries)" tv,bt2020nc,bt2020-10,bt2020
}
