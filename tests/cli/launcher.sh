# shellcheck shell=bash

test_info_describes_the_build() {
    local output part
    output=$(cuvf info)
    for part in "self-check passed" "kernels: PTX" "device 0:" " scale_cuvf"; do contains "$output" "$part"; done
}

test_the_program_replaces_the_launcher() {
    unwrapped
    local status=0
    cuvf sh -c 'exit 7' || status=$?
    equal $status 7
    # shellcheck disable=SC2016 # for the inner shell
    "$CUVF_BUILD/cuvf" sh -c 'echo $$' >pid &
    wait $!
    equal "$(cat pid)" $!
}

test_mistakes_are_named() {
    unwrapped
    refused "no such program" cuvf ffmepg
    refused "unknown option -i" cuvf -i in.mp4
    refused "usage: cuvf" cuvf
}

test_a_file_that_cannot_run_gives_126() {
    unwrapped
    local name status
    touch plain
    for name in ./plain plain; do
        status=0
        PATH=$PWD:$PATH "$CUVF_BUILD/cuvf" "$name" 2>log || status=$?
        equal "$name $status" "$name 126"
    done
}
