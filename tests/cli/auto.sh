# cuvf --auto, held against the same commands without it.
# shellcheck shell=bash

# shellcheck source=tests/support/ordinary-commands.sh
. "$CUVF_SOURCE/tests/support/ordinary-commands.sh"

PATTERN=(-f lavfi -i 'testsrc2=64x48:d=0.2')
auto() { cuvf --auto ffmpeg -nostdin -y -hide_banner -nostats "$@"; }
verdict() { auto "$@" 2>&1 | sed -n 's/^cuvf --auto: //p'; }

describe() {
    ffprobe -v error -show_entries stream=codec_type,width,height,pix_fmt,sample_aspect_ratio:packet=stream_index,pts -of csv "$1"
    stock -i "$1" -map 0:a? -map 0:v -f streamhash - | { grep ',a,' || true; }
}

check_command() {
    local name=$1 moves=$2 output arguments said
    expand_outputs "$3"
    rm -rf out?.* expected
    mkdir expected
    stock "${arguments[@]}"
    mv out?.* expected
    said=$(auto "${arguments[@]}" 2>&1) || fail "$name: $said"
    contains "$name $(sed -n 's/^cuvf --auto: \(.*\)Left on.*/\1/p' <<<"$said")" "$moves"
    lacks "$said" "cuvf emulator:"
    for output in out?.*; do
        equal "$name $(describe "$output")" "$name $(describe "expected/$output")"
        echo "$name $output $(psnr "$output" "expected/$output")" | tee scores
        at_least "$(cut -d' ' -f3 scores)" "$([[ $moves == *tonemap* ]] && echo 30 || echo 40)"
    done
}

check_commands() {
    local name moves command filter footage=("${CUVF_TEST_FOOTAGE:-$CLIPS}"/hdr10*.mp4)
    make_inputs "${footage[-1]}" 320x180 6
    while IFS='|' read -r -u 3 name moves command; do
        for filter in zscale subtitles drawtext; do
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
    equal "$(verdict "${PATTERN[@]}" -vf crop=32:32,kerndeint,scale=16:16:flags=gauss,scale=8:8:param0=1,hflip -f null -)" \
        "moved to the GPU: hflip. Left on the CPU: crop (cheaper before the upload), kerndeint (no cuvf twin), \
scale (its options are not supported; -v verbose says why), scale (param0=1 is not supported)."
}

test_what_stays_is_untouched_and_quiet() {
    local job=("${PATTERN[@]}" -vf 'scale=32:24:flags=gauss,format=monob' -f framecrc -)
    equal "$(auto -v warning "${job[@]}" 2>&1)" "$(stock "${job[@]}")"
}

test_with_no_gpu_the_command_runs_as_it_would_have() {
    unwrapped
    local job=("${PATTERN[@]}" -vf 'scale=32:24,unsharp' -f framecrc -)
    equal "$(CUDA_VISIBLE_DEVICES='' CUVF_EMULATOR=devices=0 auto -v warning "${job[@]}" 2>log)" "$(stock "${job[@]}")"
    equal "$(wc -l <log)" 1
    contains "$(cat log)" "everything stays on the CPU"
}

test_a_gpu_that_cannot_be_opened_leaves_the_command_as_it_was() {
    need_emulator
    local job=("${PATTERN[@]}" -vf 'scale=32:24,unsharp' -f framecrc -)
    equal "$(CUVF_EMULATOR=fail=cuCtxCreate_v2:status=2 auto -v warning "${job[@]}" 2>log)" "$(stock "${job[@]}")"
    equal "$(grep -c "everything stays on the CPU" log)" 1
}

same_look() {
    equal "$(describe ours.mkv)" "$(describe stock.mkv)"
    at_least "$(psnr ours.mkv stock.mkv)" 40
}

# job_like_stock VERDICT ARGUMENTS...: the log has the verdict, and the pictures are stock's to 40 dB.
job_like_stock() {
    contains "$(verdict "${@:2}" -c:v ffv1 ours.mkv)" "$1"
    stock "${@:2}" -c:v ffv1 stock.mkv
    same_look
}

# like_stock FILTERS VERDICT [FORMAT]
like_stock() {
    job_like_stock "$2" -f lavfi -i "gradients=64x48:d=0.12:c0=0x3050a0:c1=0xc08040:x0=0:y0=0:x1=63:y1=47,format=${3:-yuv420p}" -vf "$1"
}

test_what_only_the_stock_filter_accepts_still_runs() {
    like_stock hflip,crop=32:32:5000:-5000 "GPU: hflip, crop."
    like_stock scale=16400:2 "a side over 16384"
    like_stock colorspace=bt709:iall=bt601-6-625:fast=1:format=yuv420p10 "GPU: colorspace."
    like_stock scale=32:24,format=yuv420p "GPU: scale." gray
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
    contains "$(verdict "${job[@]}" ours.mkv)" "GPU: zscale+tonemap"
    stock "${job[@]}" stock.mkv
    for name in ours stock; do stock -i $name.mkv -pix_fmt gbrp -c:v rawvideo $name.nut; done
    at_least "$(psnr ours.nut stock.nut)" 35
}

test_stock_filters_still_get_the_cuda_frames_that_they_need() {
    local filters
    for filters in 'select=not(mod(n\,2))' 'split,concat' reverse scale=iw:ih; do
        equal "$(auto -v warning "${PATTERN[@]}" -vf "hwupload_cuda,$filters,hwdownload,format=yuv420p" -f framecrc -)" \
            "$(stock "${PATTERN[@]}" -vf "$filters" -f framecrc -)"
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
    for filters in null negate 'split[a][b];[a]negate[c];[b]hflip[d];[c][d]vstack' crop=32:16:4:2,format=yuv420p; do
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

test_a_run_is_not_ended_by_filters_that_only_pass_frames_on() {
    local log
    log=$(auto -v verbose "${PATTERN[@]}" -vf 'hflip,fps=10,select=1,setpts=2*PTS,trim=0:1,format=nv12,split[a][b];[a]hflip[c];[c][b]hstack' -f null - 2>&1)
    equal "$(grep -c "inserting filter 'auto_hwdownload_cuvf'" <<<"$log")" 1
}

# encoder_spy makes the null encoder take CUDA frames, as NVENC does.
test_frames_stay_on_the_gpu_for_an_encoder_that_takes_them() {
    stock -f lavfi -i testsrc2=64x48:d=0.12 -c:v libx264 -bf 0 a.h264
    stock -f lavfi -i testsrc2=96x64:d=0.12 -c:v libx264 -bf 0 b.h264
    cat a.h264 b.h264 >changing.h264
    SPY_LISTS_CUDA=1 CUVF_AUTO=1 preloading encoder_spy -i changing.h264 -vf scale=iw/2:-2,hflip -fps_mode passthrough -f null -
    equal "$(cut -d' ' -f1,2 frames.txt | uniq -c | xargs)" "6 32x24 yuv420p"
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
    same_frames tonemap_cuda=hable tonemap_cuvf=hable:desat=0.5:format=p010,hwdownload_cuvf "${clip[@]}"
}

test_frames_from_nvdec() {
    need_gpu
    local clip job=(-vf 'scale=iw/2:-2,unsharp,negate,eq=contrast=1.1' -pix_fmt yuv420p -c:v ffv1)
    for clip in interlaced.mp4 hlg.mp4 rotated.mp4; do
        auto -v warning -hwaccel cuda -hwaccel_output_format cuda -i "$CLIPS/$clip" "${job[@]}" ours.mkv
        auto -v warning -i "$CLIPS/$clip" "${job[@]}" expected.mkv
        at_least "$(psnr ours.mkv expected.mkv)" 40
    done
}
