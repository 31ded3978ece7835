# Ordinary ffmpeg command lines, which tests/cli/auto.sh runs with and without --auto.
# shellcheck shell=bash

# make_inputs CLIP SIZE FRAMES: what the commands read, in the current folder.
make_inputs() {
    local from=(-nostdin -y -v error -stream_loop -1 -i "$1") encode=(-frames:v "$3" -c:v libx264 -preset ultrafast -crf 18)
    local picture=scale=$2,setsar=1,setpts=N/25/TB,fps=25 unknown=color_primaries=unknown:color_trc=unknown:colorspace
    ffmpeg "${from[@]}" -an -vf "$picture,format=yuv420p10" -color_trc smpte2084 -color_primaries bt2020 -colorspace bt2020nc "${encode[@]}" hdr.mkv &
    ffmpeg "${from[@]}" -f lavfi -i sine -map 0:v -map 1 -vf "$picture,format=yuv420p,setparams=$unknown=bt709,sidedata=delete" \
        -t "$(($3 * 40))ms" "${encode[@]}" -c:a flac sdr.mkv
    ffmpeg "${from[@]}" -an -vf "$picture,hflip,format=yuv420p,setparams=$unknown=unknown:range=unknown,sidedata=delete" "${encode[@]}" untagged.mp4
    ffmpeg -nostdin -y -v error -i sdr.mkv -an -pix_fmt yuvj422p -c:v mjpeg -q:v 3 camera.avi
    ffmpeg -nostdin -y -v error -display_rotation 90 -i untagged.mp4 -c copy phone.mp4 2>/dev/null ||
        ffmpeg -nostdin -y -v error -i untagged.mp4 -c copy -metadata:s:v rotate=90 phone.mp4
    ffmpeg -nostdin -y -v error -f lavfi -i color=0xe0d0c0@0.7:48x24,format=rgba -frames:v 1 -c:v rawvideo logo.nut
    printf '1\n00:00:00,000 --> 00:10:00,000\nA line of dialogue\n' >words.srt
    printf 'LUT_3D_SIZE 2\n0 0 .05\n1 0 0\n0 .9 0\n1 1 0\n0 0 .9\n1 0 1\n0 1 1\n1 .95 .9\n' >warm.cube
    wait $!
}

RECIPE=zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv420p

# NAME | filters that must move | arguments. OUT stands for an output, with a lossless H.264 encoder. No word has a space.
ordinary_commands() {
    cat <<TABLE
media_server      | scale            | -i sdr.mkv -vf scale=iw/2:-2 OUT
fit_in_box        | scale, pad       | -i sdr.mkv -vf scale=160:160:force_original_aspect_ratio=decrease:force_divisible_by=2,pad=160:160:-1:-1 OUT
sharpen_and_grade | scale, unsharp, eq | -i sdr.mkv -vf scale=iw/2:-2,unsharp,eq=contrast=1.1 OUT
size_option       | scale            | -i sdr.mkv -s 192x108 OUT
format_option     | scale            | -i hdr.mkv -pix_fmt yuv420p OUT
ten_bits_stay     | scale            | -i hdr.mkv -vf scale=iw/2:-2:flags=lanczos OUT
eq_makes_8_bits   | scale, eq        | -i hdr.mkv -vf eq=brightness=0.05:saturation=1.2 OUT
tone_mapping      | zscale+tonemap   | -i hdr.mkv -vf $RECIPE OUT
scale_then_map    | zscale+tonemap   | -i hdr.mkv -vf scale=iw/2:-2,${RECIPE/t=linear/tin=smpte2084:min=bt2020nc:t=linear} OUT
other_curve       | zscale+tonemap   | -i hdr.mkv -vf zscale=t=linear:npl=250,tonemap=reinhard:param=0.3:peak=8,zscale=p=bt709:t=bt709:m=bt709,format=yuv420p OUT
phone_upright     | transpose        | -i phone.mp4 OUT
phone_library     | transpose, scale | -i phone.mp4 -vf scale=-2:ih/2 OUT
phone_square      | crop             | -i phone.mp4 -vf crop=iw:iw,hflip OUT
thumbnail_jpeg    | scale            | -i untagged.mp4 -vf scale=iw/2:-2 -c:v mjpeg -q:v 1 -qmin 1 out0.mkv
untagged_to_rgb   | scale            | -i untagged.mp4 -vf scale=iw/2:-2 -pix_fmt rgb24 -c:v rawvideo out0.nut
logo              | overlay          | -i sdr.mkv -i logo.nut -filter_complex overlay=W-w-8:8 OUT
logo_and_words    | overlay, subtitles | -i sdr.mkv -i logo.nut -filter_complex [0]scale=iw/2:-2[v];[v][1]overlay=8:8,subtitles=words.srt OUT
time_stamp        | drawtext         | -i untagged.mp4 -vf drawtext=text=%{n}:x=8:y=8:fontcolor=white:box=1:boxcolor=black OUT
picture_in_picture | scale, overlay  | -i sdr.mkv -i untagged.mp4 -filter_complex [1]scale=iw/4:-2[small];[0][small]overlay=16:16 OUT
ladder            | scale, scale, scale, scale | -i sdr.mkv -filter_complex split=4[a][b][c][d];[a]scale=iw*3/4:-2[1];[b]scale=iw/2:-2[2];[c]scale=iw/4:-2[3];[d]scale=iw/8:-2[4] -map [1] OUT -map [2] OUT -map [3] OUT -map [4] OUT
detector_feed     | scale            | -i camera.avi -vf fps=10,scale=iw/2:-2,format=gray -c:v rawvideo out0.nut
detector_rgb      | scale            | -i sdr.mkv -an -vf fps=10,scale=128:128 -pix_fmt bgr24 -c:v rawvideo out0.nut
camera_archive    | scale            | -i camera.avi -vf scale=iw/2:-2,format=yuv420p OUT
side_by_side      | hstack           | -i sdr.mkv -i sdr.mkv -filter_complex [1]vflip[b];[0][b]hstack OUT
grid              | xstack           | -i sdr.mkv -filter_complex scale=iw/2:-2,split=4[a][b][c][d];[a][b][c][d]xstack=inputs=4:layout=0_0|w0_0|0_h0|w0_h0 OUT
audio_in_graph    | scale            | -i sdr.mkv -filter_complex [0:v]scale=iw/2:-2,setpts=PTS/2[v];[0:a]atempo=2,aformat=s16[a] -map [v] -map [a] OUT
fade_in           | fade             | -i sdr.mkv -vf fade=in:st=0:d=0.2 -af afade=in:d=0.2 OUT
transition        | xfade            | -i sdr.mkv -i sdr.mkv -filter_complex [1]hflip[b];[0][b]xfade=wipeleft:0.12:0.08,format=yuv420p -an OUT
blurred_bars      | gblur            | -i phone.mp4 -filter_complex split[a][b];[a]scale=ih:ih/2,gblur=sigma=2[back];[b]scale=-2:ih/2[front];[back][front]overlay=(W-w)/2 OUT
colour_grade      | lut3d            | -i untagged.mp4 -vf lut3d=warm.cube,format=yuv420p OUT
warm_for_a_while  | hue              | -i sdr.mkv -vf hue=h=20:s=1.2:enable=gte(t\\,0.1) OUT
deinterlace_first | yadif, scale     | -i sdr.mkv -vf yadif,scale=iw/2:-2 OUT
cpu_in_the_middle | scale, cas       | -i sdr.mkv -vf scale=iw/2:-2,il,cas=0.5 OUT
one_branch_on_cpu | scale            | -i sdr.mkv -filter_complex scale=iw/2:-2,split[a][b];[a]il[1];[b]hflip[2] -map [1] OUT -map [2] OUT
trim_a_scene      | scale            | -i sdr.mkv -an -vf trim=start_frame=2,setpts=PTS-STARTPTS,scale=iw/2:-2 OUT
find_black_bars   | cropdetect       | -i sdr.mkv -vf pad=iw:ih+32:0:16,cropdetect OUT
TABLE
}

# expand_outputs ARGUMENTS: fills the array `arguments`. The outputs are out0.mkv, out1.mkv and so on.
expand_outputs() {
    local word words count=0
    read -ra words <<<"$1"
    arguments=()
    for word in "${words[@]}"; do
        if [ "$word" = OUT ]; then
            arguments+=(-c:v libx264 -preset ultrafast -qp 0 -c:a flac "out$((count++)).mkv")
        else
            arguments+=("$word")
        fi
    done
}
