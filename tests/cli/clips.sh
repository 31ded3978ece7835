# Regression tests on samples/clips. Stock filters are the reference.
# shellcheck shell=bash

TAGS=width,height,pix_fmt,color_range,color_space,color_transfer,color_primaries,nb_read_frames

convert() { ours -i "$CLIPS/$1" -vf "$2" "${@:3}" -c:v ffv1 ours.mkv; }
reference() { stock -i "$CLIPS/$1" -vf "$2" "${@:3}" -c:v ffv1 reference.mkv; }

# The twin tone-maps the largest component too. In the source's primaries, no gamut mapping comes into it.
check_tone_mapping() {
    need_filter zscale
    convert "$1" tonemap_cuvf=hable:peak_nits=1000:p=bt2020:dither=none,hwdownload_cuvf -frames:v 2
    reference "$1" "zscale=t=linear:npl=203:agamma=0,format=gbrpf32le,tonemap=hable:desat=0:peak=1000/203,\
zscale=t=bt709:m=bt709:r=tv:agamma=0,format=yuv420p" -frames:v 2
    at_least "$(psnr ours.mkv reference.mkv)" "$2"
}

test_hdr10_against_the_stock_recipe() { check_tone_mapping hdr10.mp4 45; }

# zscale applies HLG's system gamma to each component, where BT.2100 applies it to luminance.
test_hlg_against_the_stock_recipe() { check_tone_mapping hlg.mp4 35; }

test_the_main_job_writes_plain_sdr() {
    convert hdr10.mp4 scale_cuvf=160:-2,tonemap_cuvf,hwdownload_cuvf
    equal "$(probe ours.mkv $TAGS)" 160,90,yuv420p,tv,bt709,bt709,bt709,24
    lacks "$(ffprobe -v error -show_frames -show_streams ours.mkv)" max_luminance
}

test_full_range_is_kept_or_converted() {
    convert full-range.mp4 scale_cuvf=160:120:out_range=tv,hwdownload_cuvf
    reference full-range.mp4 scale=160:120:out_range=tv:flags=bicubic+accurate_rnd:param0=0:param1=0.5,format=yuv420p
    equal "$(probe ours.mkv color_range)" tv
    at_least "$(psnr ours.mkv reference.mkv)" 35
    equal "$(ours -i "$CLIPS/full-range.mp4" -vf hwupload_cuvf,hwdownload_cuvf -f framecrc - | frames)" \
        "$(stock -i "$CLIPS/full-range.mp4" -f framecrc - | frames)"
}

test_interlaced_frames_are_scaled_by_field() {
    convert interlaced.mp4 scale_cuvf=264:216:interl=-1,hwdownload_cuvf,format=yuv420p,extractplanes=y
    reference interlaced.mp4 scale=264:216:interl=1,format=yuv420p,extractplanes=y
    local by_field
    by_field=$(psnr ours.mkv reference.mkv)
    at_least "$by_field" 33
    convert interlaced.mp4 scale_cuvf=264:216,hwdownload_cuvf,format=yuv420p,extractplanes=y
    at_least "$by_field" "$(psnr ours.mkv reference.mkv)"
}

test_an_odd_size_keeps_its_last_row_and_column() {
    equal "$(ours -i "$CLIPS/odd-size.mkv" -vf scale_cuvf=format=nv12,hwdownload_cuvf=format=yuv420p -f framecrc -)" \
        "$(stock -i "$CLIPS/odd-size.mkv" -f framecrc -)"
}

test_a_rotated_clip_comes_out_upright() {
    convert rotated.mp4 scale_cuvf=90:-2,hwdownload_cuvf,format=yuv420p,extractplanes=y
    reference rotated.mp4 scale=90:-2,format=yuv420p,extractplanes=y
    equal "$(probe ours.mkv width,height)" 90,160
    at_least "$(psnr ours.mkv reference.mkv)" 40
}

test_the_demo() {
    [ -x "$CUVF_SOURCE/samples/demo" ] || skip "samples/demo is not here"
    ffmpeg -v quiet -encoders | grep ' png ' >/dev/null || skip "this FFmpeg cannot write PNG"
    CUVF_DEMO_BUILD=$CUVF_BUILD "$CUVF_SOURCE/samples/demo" "$CLIPS/hlg.mp4" >log
    equal "$(probe demo-output/sdr.mp4 width,height,color_transfer,nb_read_frames)" 640,360,bt709,8
    equal "$(probe demo-output/before-after.png width,height)" 1280,360
}

# greenness FILE X Y: how far green is above red there, plus 255.
greenness() { stock -i "$1" -vf "format=rgb24,crop=1:1:$2:$3" -f rawvideo - | od -An -tu1 | awk '{ print 255 + $2 - $1 }'; }

test_the_gallery() {
    ours -f lavfi -i color=d=0.04 -vf drawtext_cuvf=text=A -f null - || skip "needs drawtext_cuvf and a font"
    CUVF="$LAUNCHER $CUVF_EMULATE" TILE_WIDTH=64 "$CUVF_SOURCE/samples/gallery" >log
    equal "$(probe gallery-effects.jpg width,height)" $((4 * 68 - 4)),$((3 * 40 - 4))
    equal "$(probe gallery-before-after.jpg width,height)" $((4 * 68 - 4)),$((2 * 40 - 4))
    # The screen, 0x20c040, and below it the red sunset that takes its place.
    at_least "$(greenness gallery-before-after.jpg 260 20)" $((255 + 0xc0 - 0x20 - 10))
    at_least 255 "$(greenness gallery-before-after.jpg 260 60)"
}
