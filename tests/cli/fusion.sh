# shellcheck shell=bash

plan() {
    cuvf ffmpeg -nostdin -v verbose -i "$CLIPS/full-range.mp4" -vf "$1" -f null - 2>&1 |
        sed -n 's/.*One pass: //p' | sed -E 's/Parsed_|_cuvf_[0-9]+//g' | paste -sd,
}

test_the_plan_is_logged_once_and_can_be_turned_off() {
    local chain=crop_cuvf=200:100,scale_cuvf=100:50,eq_cuvf=1.1,hflip_cuvf,hwdownload_cuvf
    equal "$(plan $chain)" "crop + scale + eq,hflip + hwdownload"
    equal "$(CUVF_FUSE=0 plan $chain)" "crop,scale,eq,hflip,hwdownload"
}
