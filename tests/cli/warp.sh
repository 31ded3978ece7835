# Warps, in whole commands.
# shellcheck shell=bash

# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

test_dewarps_slideshows_and_watermarks_move_wholly() {
    job_like_stock 'v360. Left on the CPU: nothing' -f lavfi -i testsrc2=s=96x96:r=8:d=0.25 \
        -vf v360=fisheye:equirect:ih_fov=190:iv_fov=190 -pix_fmt yuv420p
    job_like_stock 'CPU: nothing' -f lavfi -i testsrc2=s=160x90:r=1:d=2,format=yuvj420p \
        -filter_complex "zoompan=z='zoom+0.02':d=4:s=128x72" -pix_fmt yuv420p
    job_like_stock 'CPU: nothing' -f lavfi -i testsrc2=s=160x90:r=8:d=0.25 \
        -f lavfi -i testsrc2=s=64x36:r=8:d=0.25:alpha=160,format=rgba -filter_complex \
        '[1]format=bgra,colorchannelmixer=aa=0.7,rotate=0.4:c=black@0:ow=rotw(0.4):oh=roth(0.4)[i];[0][i]overlay=30:10'
}

test_action_and_slides_move_wholly() {
    like_stock lenscorrection=k1=-0.15:i=bilinear,hqdn3d,eq=saturation=1.2 'CPU: nothing'
    like_stock zoompan=z=1+on/2000:d=1:s=96x54 'CPU: nothing'
}

test_what_a_twin_cannot_match_stays_on_the_cpu() {
    like_stock "rotate=0:iw+2:enable=1" 'rotate (enable with another size)'
    like_stock perspective=0:0:W:0:W:H:0:H 'CPU: perspective ('
    like_stock v360=e:ball 'CPU: v360 ('
    like_stock v360=e:e:w=33:h=24:out_stereo=sbs 'v360 (an eye that starts between chroma samples)'
    like_stock v360=e:e:ih_fov=180:alpha_mask=1 'v360 (alpha_mask on part of an equirect)' yuva420p
    like_stock zoompan=d=1:s=1x1 'zoompan (shrinking by more than 32)' yuv444p
}

test_a_job_that_stops_early_ends_an_endless_zoom() {
    equal "$(ours "${PATTERN[@]}" -vf zoompan_cuvf=d=1e9:s=16x16,hwdownload_cuvf -frames:v 3 -f framecrc - | grep -c '^0,')" 3
}

make_photos() {
    local n=0 size
    for size in 96x54 81x61 64x36; do stock -f lavfi -i testsrc2=$size -frames:v 1 "photo$((++n)).png"; done
}
slideshow() { ours -framerate 1 -i photo%d.png "$@" -f framecrc -; }
times_of_stream() { awk -F, -v stream="$1" '$1 == stream { print $3 + 0 }' | xargs; }

test_a_slideshow_of_photos_of_any_size_keeps_its_time() {
    make_photos
    equal "$(slideshow -vf zoompan_cuvf=d=in+2:s=32x18,hwdownload_cuvf | times_of_stream 0)" "$(seq 0 8 | xargs)"
}

# FFmpeg 9 takes the next photo as soon as it is decoded, with frames still in the graph. realtime lets the decoder lead.
test_a_rebuild_loses_no_frame_that_is_under_way() {
    make_photos
    local count zoom stream
    for count in 1 2 3; do
        zoom=zoompan_cuvf=d=$count:s=32x18
        slideshow -vf $zoom,hwdownload_cuvf,realtime >one
        equal "$(times_of_stream 0 <one)" "$(seq 0 $((3 * count - 1)) | xargs)"
        slideshow -filter_complex "$zoom,split[a][b];[a]hwdownload_cuvf,realtime;[b]hflip_cuvf,hwdownload_cuvf,vflip" >two
        for stream in 0 1; do equal "$(times_of_stream $stream <two)" "$(seq 0 $((3 * count - 1)) | xargs)"; done
    done
}
