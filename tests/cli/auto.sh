# cuvf --auto, held against the same commands without it.
# shellcheck shell=bash

# shellcheck source=tests/support/ordinary-commands.sh
. "$CUVF_SOURCE/tests/support/ordinary-commands.sh"
# shellcheck source=tests/support/auto.sh
. "$CUVF_SOURCE/tests/support/auto.sh"

has_zscale() { ffmpeg -v quiet -filters | grep " zscale " >/dev/null; }

# Stock cannot run the recipe, so tonemap_cuvf, which has steps of its own, is asked for the same picture.
expect_without_zscale() {
    local curve=hable:white_nits=100
    [[ $* != *reinhard* ]] || curve=reinhard:param=0.3:desat=2:white_nits=250:peak_nits=2000
    ours "${@/zscale=*/tonemap_cuvf=$curve:gamut=clip:dither=none:format=yuv420p,hwdownload_cuvf}"
}

check_command() {
    local name=$1 moves=$2 output arguments said
    expand_outputs "$3"
    rm -rf out?.* expected
    mkdir expected
    if [[ $3 == *zscale=* ]] && ! has_zscale; then
        expect_without_zscale "${arguments[@]}"
    else
        stock "${arguments[@]}"
    fi
    mv out?.* expected
    said=$(auto "${arguments[@]}" 2>&1) || fail "$name: $said"
    contains "$name $(sed -n 's/Left on.*//; s/^cuvf --auto: //p' <<<"$said")" "$moves"
    lacks "$said" "cuvf emulator:"
    for output in out?.*; do
        equal "$name $(describe "$output")" "$name $(describe "expected/$output")"
        echo "$name $output $(psnr "$output" "expected/$output")" | tee scores
        at_least "$(cut -d' ' -f3 scores)" "$([[ $moves == *tonemap* ]] && echo 35 || echo 40)"
    done
}

check_commands() {
    local name moves command filter footage=("${CUVF_TEST_FOOTAGE:-$CLIPS}"/hdr10*.mp4)
    make_inputs "${footage[-1]}" 320x180 6
    while IFS='|' read -r -u 3 name moves command; do
        for filter in subtitles drawtext; do
            if [[ $command == *$filter=* ]] && ! ffmpeg -v quiet -filters | grep " $filter " >/dev/null; then
                echo "skip cli_auto.${name// /}: this FFmpeg has no $filter filter" >>"$SKIPPED_PARTS"
                continue 2
            fi
        done
        check_command "${name// /}" "$(xargs <<<"$moves")" "$command"
    done 3< <(ordinary_commands | grep -E "^${CUVF_TEST_COMMAND:-}" | sed -n "$1")
}

test_ordinary_commands_1() { check_commands '1~3p'; }
test_ordinary_commands_2() { check_commands '2~3p'; }
test_ordinary_commands_3() { check_commands '3~3p'; }

test_the_log_says_what_stayed_and_why() {
    equal "$(verdict "${PATTERN[@]}" -vf crop=32:32,kerndeint,scale=16:16:flags=print_info,scale=8:8:param0=11,hflip -f null -)" \
        "moved to the GPU: crop, hflip. Left on the CPU: kerndeint (no cuvf twin), \
scale (the flag 'print_info' is not supported), scale (param0 or param1 does not fit this kernel, which takes B and C from -10 to 10)."
}

test_packed_rgb_has_stocks_chroma_at_odd_and_even_widths() {
    job_like_stock "GPU: scale." "${PATTERN[@]}" -vf scale=63:47 -pix_fmt bgra
    job_like_stock "GPU: scale." "${PATTERN[@]}" -vf scale=in_color_matrix=bt709 -pix_fmt bgra
    job_like_stock "GPU: scale." -f lavfi -i testsrc2=64x48:d=0.04,format=yuv422p,crop=63:48:exact=1 -pix_fmt bgra
}

test_swscales_own_options_are_seen() {
    job_like_stock "GPU: scale." "${PATTERN[@]}" -s 128x96 -sws_flags neighbor
    contains "$(verdict "${PATTERN[@]}" -vf scale=128:96:gamma=1 -f null -)" "CPU: scale (gamma="
}

# From FFmpeg 8.1 the stock overlay goes by its link, so the download after hflip has to keep the tag.
test_a_premultiplied_overlay_moves_only_in_rgb() {
    local tag=null logo=(-f lavfi -i 'testsrc2=32x32:d=0.2:alpha=128,format=yuva420p')
    if [[ $(ffmpeg -v quiet -h filter=setparams) == *alpha_mode* ]]; then tag=setparams=alpha_mode=premultiplied; fi
    job_like_stock "overlay (premultiplied" "${PATTERN[@]}" "${logo[@]}" -lavfi "[1]$tag,hflip[b];[0][b]overlay=8:8:alpha=premultiplied"
    job_like_stock "overlay. Left" -f lavfi -i testsrc2=64x48:d=0.2,format=bgra -f lavfi -i 'color=0x406080@0.75:32x32:d=0.2,format=bgra' \
        -lavfi overlay=8:8:alpha=premultiplied:format=rgb
}

# In these two, stock's own output is broken, so it is asked for what was meant.
test_xfade_past_the_end_plays_one_input_after_the_other() {
    local inputs=(-f lavfi -i 'testsrc2=64x48:d=0.2,format=yuv444p' -f lavfi -i 'smptebars=64x48:d=0.2,format=yuv444p')
    contains "$(verdict "${inputs[@]}" -lavfi xfade=offset=1 -c:v ffv1 ours.mkv)" "xfade. Left"
    stock "${inputs[@]}" -lavfi concat -r 25 -c:v ffv1 stock.mkv
    same_look
}

test_pad_follows_a_scale_that_a_command_resizes() {
    local filters="sendcmd=c='0.1 scale w 32',scale=48:36,pad=80:60:-1:-1"
    contains "$(verdict "${PATTERN[@]}" -vf "$filters" -c:v ffv1 ours.mkv)" "GPU: scale, pad."
    stock "${PATTERN[@]}" -vf "$filters:eval=frame" -c:v ffv1 stock.mkv
    same_look
}

# Stock leaves such colours as illegal YUV for the player to clip, so the two are compared as RGB.
test_the_recipe_shows_vivid_colours_as_stock_does() {
    need_filter zscale
    local as_pq='format=yuv444p10,lutyuv=y=val*0.6:u=val/4+384:v=val/4+384,setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc'
    local name job=(-f lavfi -i smptehdbars=256x144:d=0.04 -vf "$as_pq,${RECIPE/yuv420p/yuv444p}" -c:v ffv1)
    contains "$(verdict "${job[@]}" ours.mkv)" "zscale+tonemap. Left"
    stock "${job[@]}" stock.mkv
    for name in ours stock; do stock -i $name.mkv -pix_fmt gbrp -c:v rawvideo $name.nut; done
    at_least "$(psnr ours.nut stock.nut)" 35
}

test_the_recipe_keeps_zscales_hlg_and_tags() {
    need_filter zscale
    local filters as_hlg=setparams=color_trc=arib-std-b67:color_primaries=bt2020:colorspace=bt2020nc:range=tv
    for filters in "$RECIPE" "${RECIPE/t=linear/t=linear:agamma=0}" zscale=t=linear,tonemap=hable,zscale=t=bt709,format=yuv420p; do
        job_like_stock "GPU: zscale+tonemap" -f lavfi -i color=0xb06048:64x48:d=0.04,format=yuv420p10 -vf "$as_hlg,$filters"
    done
}

test_a_recipe_that_stays_is_listed_filter_by_filter() {
    need_filter zscale
    local said
    said=$(verdict -i "$CLIPS/hdr10.mp4" -frames:v 1 -vf "scale=96:54,${RECIPE/,zscale=t=bt709/,gblur,zscale=t=bt709}" -f null -)
    contains "$said" "Left on the CPU: zscale (it hands on gbrpf32le frames), zscale ("
    lacks "$said" zscale+tonemap
}

# With or without a stock zscale, a chain is one filter, and frames stay on the GPU for the twins after it.
test_zscale_moves_on_any_ffmpeg() {
    local said clip=(-i "$CLIPS/hdr10.mp4" -frames:v 1 -c:v ffv1) small=scale=96:54
    said=$(verdict "${clip[@]}" -vf "$small,zscale=t=linear:npl=1000,format=yuv420p,hflip" ours.mkv)
    contains "$said" zscale
    contains "$said" "Left on the CPU: nothing."
    ours "${clip[@]}" -vf "$small,zscale_cuvf=t=linear:npl=1000:format=yuv420p,hflip_cuvf,hwdownload_cuvf" stock.mkv
    same_look

    said=$(verdict "${clip[@]}" -vf "$small,${RECIPE/r=tv,format=yuv420p/r=tv:w=iw/2:h=-2,format=nv12}" ours.mkv)
    contains "$said" zscale+tonemap
    contains "$said" "Left on the CPU: nothing."
    equal "$(probe ours.mkv width,height,color_transfer,color_primaries)" 48,28,bt709,bt709
}

test_linear_light_is_never_clipped_on_its_way_to_tonemap() {
    local filters clip=(-i "$CLIPS/hdr10.mp4" -frames:v 1)
    for filters in "${RECIPE/tonemap=/crop=64:64,tonemap=}" "${RECIPE/,zscale=p/,crop=64:64,zscale=p}"; do
        if has_zscale; then
            contains "$(verdict "${clip[@]}" -vf "$filters" -f null -)" "(it hands on gbrpf32le frames)"
        else
            refused "only format, zscale and tonemap may come between" auto "${clip[@]}" -vf "$filters" -f null -
        fi
    done
}

test_commands_reach_a_twin_by_any_of_its_names() {
    local target
    for target in eq@look eq; do
        job_like_stock "GPU: eq." -f lavfi -i color=gray:32x32:d=0.2 -vf "sendcmd=c='0.1 $target brightness 0.2',eq@look"
    done
}

test_cuda_frames_are_downloaded_for_cpu_filters_and_encoders() {
    local filters
    for filters in null il 'split[a][b];[a]il[c];[b]hflip[d];[c][d]vstack' crop=32:16:4:2,format=yuv420p; do
        equal "$(auto -v warning "${PATTERN[@]}" -vf "hwupload_cuda,$filters" -f framecrc -)" \
            "$(stock "${PATTERN[@]}" -vf "$filters" -f framecrc -)"
    done
}

test_cuda_frames_keep_their_depth_for_a_cpu_encoder() {
    local option job=(-i "$CLIPS/hlg.mp4" -frames:v 1 -c:v libx264 -preset ultrafast)
    for option in -vf -filter_complex; do
        auto -v warning "${job[@]}" $option hflip_cuvf out.mkv 2>log
        equal "$(probe out.mkv pix_fmt) $(wc -l <log)" "yuv420p10le 0"
    done
}

same_frames() { equal "$(auto -v warning "${@:3}" -vf "$1" -f framecrc -)" "$(ours "${@:3}" -vf "$2" -f framecrc -)"; }

test_npp_filters() {
    same_frames hwupload_cuda,scale_npp=32:-1:nv12:interp_algo=super,transpose_npp=clock,hwdownload,format=nv12 \
        scale_cuvf=32:-1:format=nv12:flags=area,transpose_cuvf=clock,hwdownload_cuvf=nv12 "${PATTERN[@]}"
    refused "interp_algo=cubic2p_bspline is not supported" \
        auto "${PATTERN[@]}" -vf scale_npp=32:24:interp_algo=cubic2p_bspline -f null -
}

test_jellyfins_tonemap_cuda() {
    local clip=(-i "$CLIPS/hlg.mp4" -frames:v 1)
    same_frames tonemap_cuda=format=yuv420p:p=bt709:t=bt709:m=bt709:r=tv:tonemap=bt2390:tonemap_mode=rgb:peak=100:desat=0:apply_dovi=1:tradeoff=auto:threshold=0.3 \
        tonemap_cuvf=format=yuv420p:tonemap_mode=rgb:peak_nits=1000,hwdownload_cuvf "${clip[@]}"
    same_frames tonemap_cuda=hable:param=0.3 tonemap_cuvf=hable:tonemap_mode=itp:format=p010,hwdownload_cuvf "${clip[@]}"
}

# Its peak is in tenths of 203 nits. These are the lines that Jellyfin and Immich write.
test_jellyfins_tonemapx() {
    local clip=(-i "$CLIPS/hdr10.mp4" -frames:v 1) tags=t=bt709:m=bt709:p=bt709
    same_frames tonemapx=tonemap=bt2390:desat=0:peak=100:$tags:format=yuv420p \
        tonemap_cuvf=bt2390:param=1:peak_nits=2030:gamut=clip:format=yuv420p,hwdownload_cuvf "${clip[@]}"
    same_frames tonemapx=tonemap=hable:desat=0:$tags:r=pc:peak=100:format=yuv420p \
        tonemap_cuvf=hable:peak_nits=2030:gamut=clip:range=pc:format=yuv420p,hwdownload_cuvf "${clip[@]}"
    auto -v error "${clip[@]}" -vf tonemapx=mobius:bt709:param=0.4:peak=1000 -c:v ffv1 out.mkv
    equal "$(probe out.mkv pix_fmt,color_transfer)" yuv420p10le,bt709
}

test_a_bare_tonemap_cuda_has_the_forks_defaults() {
    local clip=(-i "$CLIPS/hlg.mp4" -frames:v 1)
    same_frames scale_cuvf=out_range=pc,tonemap_cuda \
        scale_cuvf=out_range=pc,tonemap_cuvf=bt2390:tonemap_mode=itp:desat=0:range=pc:format=p010,hwdownload_cuvf "${clip[@]}"
}

test_untagged_video_stays_untagged() {
    local filter
    for filter in "lut3d=$CUVF_SOURCE/samples/luts/warm.cube" format=rgb24; do
        job_like_stock "GPU: scale" -f lavfi -i color=0xbe2e1f:1280x720:d=0.04 -vf "$filter" -pix_fmt yuv420p
    done
}

test_tagged_video_on_an_untagged_canvas_keeps_its_samples() {
    local graph canvas=color=black:960x540:r=24,format=yuv420p10le
    # From FFmpeg 8.0, stock converts the matrix with a scale of its own, whose twin rounds.
    for graph in '[1]crop=64:64[b];[0][b]overlay=16:16:format=yuv420p10' vstack; do
        job_like_stock "Left on the CPU: nothing." -f lavfi -i $canvas -i "$CLIPS/hdr10.mp4" -frames:v 1 -lavfi "$graph"
        at_least "$(psnr ours.mkv stock.mkv)" 70
    done
}

test_sizes_levels_and_bars_are_stocks() {
    job_like_stock "GPU: scale." -f lavfi -i color=red:1920x800:d=0.04 \
        -vf scale=1280:720:force_original_aspect_ratio=decrease:force_divisible_by=2
    same_as_stock -f lavfi -i color=white:64x48:d=0.04 -vf format=yuvj420p,format=yuv420p
    same_as_stock -f lavfi -i color=red:64x30:d=0.04 -vf scale=32:32:force_original_aspect_ratio=decrease,pad=32:32:0:8
    job_like_stock "GPU: scale, fade." "${PATTERN[@]}" -vf format=bgra,fade=in:0:4
}

test_commands_and_state_move_a_crop_as_in_stock() {
    local filters
    for filters in "sendcmd=c='0.1 crop x 500',crop=32:32:0:0" "crop=32:32:'st(0,ld(0)+4)':'random(1)*16'"; do
        same_as_stock "${PATTERN[@]}" -vf "hflip,$filters"
    done
}

# Stock hands the open encoder the smaller frames, which most encoders read past.
test_an_encoder_keeps_its_size_when_a_command_resizes() {
    equal "$(auto -v error "${PATTERN[@]}" -vf "hflip,sendcmd=c='0.1 crop w 16',crop=32:32" -f framecrc - | frames | cut -d, -f5 | uniq -c | xargs)" \
        "5 $((32 * 32 * 3 / 2))"
}

test_a_short_second_input_ends_the_output_as_in_stock() {
    same_as_stock -f lavfi -i testsrc2=64x48:d=0.16 -f lavfi -i color=red:16x16:r=30 -lavfi overlay=shortest=1,fps=25
}

test_enable_acts_as_in_stock_under_a_longer_second_input() {
    same_as_stock -f lavfi -i color=black:64x48:r=10:d=0.4 -f lavfi -i color=white:32x32:r=10:d=0.8 -lavfi "overlay=enable='mod(n,2)'"
}

lines_of() { "$@" -v info -f null - 2>&1 | sed -n 's/ @ 0x[0-9a-f]*//; /^\[\(Parsed_\)\?\(.*detect\|scdet\|idet\|psnr\|ssim\)/p'; }

warnings_of() { "$@" -v warning -f null - 2>&1 | sed 's/ @ 0x[0-9a-f]*//'; }

test_twins_give_stocks_warnings_and_no_others() {
    local job=("${PATTERN[@]}" -vf 'setparams=range=unknown,colorspace=bt709:iall=bt601-6-625,interlace')
    equal "$(warnings_of auto "${job[@]}")" "$(warnings_of stock "${job[@]}")"
}

test_detectors_print_stocks_lines() {
    local filter input='color=black:64x48:d=0.2[a];testsrc2=48x32:d=0.2,pad=64:48:8:8[b];[a][b]concat'
    for filter in blackdetect=0.1 freezedetect=d=0.1 cropdetect scdet=t=1 idet 'split[a][b];[b]hflip[c];[a][c]psnr'; do
        equal "$(lines_of auto -f lavfi -i "$input" -vf "$filter")" "$(lines_of stock -nostats -f lavfi -i "$input" -vf "$filter")"
    done
}
