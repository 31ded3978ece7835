# cuvf get-model, against a server on the loopback interface. `small` is the launcher with a list of made-up models.
# shellcheck shell=bash

SMALL=$CUVF_BUILD/tests/cuvf-small-models
small() { timeout 60 "$SMALL" get-model "$@"; }

wait_for() {
    local tries
    for ((tries = 0; tries < 600; tries++)); do
        [ ! -e "$1" ] || return 0
        sleep 0.05
    done
    fail "$1 did not appear"
}

serve() {
    unwrapped
    need_tool curl
    need_tool python3
    mkdir -p model/below home
    printf abc >model/short.json
    head -c 1000000 /dev/zero | tr '\0' a >model/below/long.json
    python3 "$CUVF_SOURCE/tests/support/model_server.py" 2>server.log &
    # shellcheck disable=SC2064 # the id is that of now
    trap "kill $!" EXIT
    wait_for port
    SERVER=http://127.0.0.1:$(cat port)
    export CUVF_MODEL_MIRROR=$SERVER/model HOME=$PWD/home no_proxy=127.0.0.1
    unset XDG_DATA_HOME
}

nothing_was_left() { equal "$(find home)" home; }

test_a_model_goes_to_the_data_folder() {
    serve
    local folder=$HOME/.local/share/cuvf/models
    echo '--write-out junk' >home/.curlrc
    equal "$(small short)" "$folder/short.json"
    equal "$(XDG_DATA_HOME=relative CUVF_MODEL_MIRROR=$SERVER/moved/model/ small long)" "$folder/long.json"
    equal "$(ls -A "$folder")" $'long.json\nshort.json'
    cmp model/short.json "$folder/short.json"
    cmp model/below/long.json "$folder/long.json"
    XDG_DATA_HOME="$PWD/my data" CUVF_MODEL_MIRROR=file://$PWD/model small short
    cmp model/short.json "my data/cuvf/models/short.json"
}

test_only_a_good_download_replaces_a_file() {
    serve
    local path
    path=$(small short)
    echo damaged >"$path"
    CUVF_MODEL_MIRROR=$SERVER/cut refused "cannot download" small short
    equal "$(cat "$path")" damaged
    small short
    cmp model/short.json "$path"
}

test_a_failed_download_leaves_no_file() {
    serve
    CUVF_MODEL_MIRROR=$SERVER/absent refused "404" small short
    CUVF_MODEL_MIRROR=$SERVER/cut refused "cannot download $SERVER/cut/short.json: curl" small short
    CUVF_MODEL_MIRROR=$SERVER/endless refused "more than the 1048576 bytes" small short
    printf abd >model/short.json
    refused "wrong checksum" small short
    refused "cannot run curl" env PATH=/nonexistent "$SMALL" get-model short
    mkdir bin
    ln -s "$(command -v curl)" bin
    refused "cannot run sha256sum" env PATH="$PWD/bin" "$SMALL" get-model long
    nothing_was_left
}

test_an_interrupted_download_leaves_no_file_and_no_curl() {
    serve
    local signal
    for signal in TERM KILL; do
        rm -f waiting hung-up
        CUVF_MODEL_MIRROR=$SERVER/stalled "$SMALL" get-model short &
        wait_for waiting
        kill -$signal $!
        if wait $!; then fail "it succeeded"; fi
        wait_for hung-up
        nothing_was_left
    done
}

test_a_folder_that_cannot_be_written_is_named() {
    serve
    touch plain
    XDG_DATA_HOME=$PWD/plain refused "cannot make $PWD/plain/cuvf" small short
    mkdir -p cuvf/models/short.json
    XDG_DATA_HOME=$PWD refused "cannot write $PWD/cuvf/models/short.json" small short
    equal "$(ls -A cuvf/models)" short.json
    HOME='' refused "Set HOME or XDG_DATA_HOME" small short
}

test_names_are_listed() {
    serve
    local names
    names=$(cuvf get-model)
    contains "$names" $'vmaf_v0.6.1\n'
    refused "no model called '../short'" cuvf get-model ../short
    contains "$(cuvf get-model vmaf 2>&1 || true)" "$names"
    refused "usage: cuvf" cuvf get-model vmaf_v0.6.1 vmaf_4k_v0.6.1
    contains "$(cuvf get-model --help)" "cuvf get-model"
    [ ! -e requests ] || fail "it asked for $(cat requests)"
}

test_real_models_are_asked_for_by_their_makers_paths_and_checked() {
    serve
    echo '{}' >model/vmaf_v0.6.1.json
    refused "wrong checksum" cuvf get-model vmaf_v0.6.1
    refused "404" cuvf get-model vmaf_v1.0.16_3d0h
    equal "$(cat requests)" $'/model/vmaf_v0.6.1.json\n/model/vmaf_v1.0.16/vmaf_v1.0.16_3d0h.json'
    nothing_was_left
}
