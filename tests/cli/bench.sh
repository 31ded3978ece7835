# tools/bench/commands: its commands on a small clip, and its verdicts on programs whose cost is known.
# shellcheck shell=bash

COMMANDS=$CUVF_SOURCE/tools/bench/commands

# An ffmpeg that works for a while, a cuvf that does so only for the graphs that match $SLOW, and an nvidia-smi that
# counts 100 MiB for each of their endless jobs, or $MEMORY for those under cuvf.
false_programs() {
    mkdir bin jobs
    touch commands-1080p-60s.mp4
    cat >bin/ffmpeg <<'SCRIPT'
#!/usr/bin/env bash
if [[ $* =~ -progress\ ([^ ]*) ]]; then
    echo "${MIB:-100}" >jobs/$$
    echo frame=1 >"${BASH_REMATCH[1]}"
    exec sleep 20
fi
[[ $* == *lavfi* ]] || awk -v n="${WORK:-1}" 'BEGIN { for (i = 0; i < n * 4e6; i++) sum += i }'
SCRIPT
    cat >bin/cuvf <<'SCRIPT'
#!/usr/bin/env bash
left=nothing
[[ $* != *zoompan* ]] || left=zoompan
echo "cuvf --auto: moved to the GPU: scale. Left on the CPU: $left." >&2
[[ $* != *-progress* ]] || MIB=$MEMORY exec "${@:2}"
[[ ! $* =~ ${SLOW:-never} ]] || WORK=4 exec "${@:2}"
SCRIPT
    cat >bin/nvidia-smi <<'SCRIPT'
#!/usr/bin/env bash
used=7
for job in jobs/*; do
    if kill -0 "${job#jobs/}" 2>/dev/null; then used=$((used + $(<"$job"))); fi
done
echo $used
SCRIPT
    chmod +x bin/*
    PATH=$PWD/bin:$PATH
}

# verdicts ARGUMENTS...: each row's name, mode and verdict, and the exit status.
verdicts() {
    local status=0
    "$COMMANDS" --runs 1 "$@" bin . >report.txt || status=$?
    awk '$2 ~ /^(auto|nvdec)$/ && $1 != "mean" { print $1, $2, /MISSED/ ? "missed" : /met:/ ? "met" : "none" }' report.txt | xargs
    echo "status $status"
}

test_every_command_runs() {
    # A clip this small misses the targets.
    "$COMMANDS" ${CUVF_EMULATE:+"$CUVF_EMULATE"} --height 72 --seconds 1 --runs 1 --only '[^m].*' --modes 'stock|auto' \
        "$CUVF_BUILD" clips >report.txt || true
    equal "$(grep -cE '^[a-z-]+ +(stock|auto) +[0-9]' report.txt)" $((2 * 14 + 1))
    contains "$(grep '^transcode *auto' report.txt)" "moved to the GPU: scale. Left on the CPU: nothing."
    equal "$(probe clips/*.mp4 codec_name,width,height,pix_fmt,nb_read_frames)" h264,128,72,yuv420p,30
}

test_times_are_held_to_their_targets() {
    false_programs
    equal "$(SLOW='nvdec.*(zoompan|=640:-2)' verdicts --only 'poster|transcode|slides' | xargs)" \
        "poster auto met poster nvdec none transcode auto met transcode nvdec met slides auto met slides nvdec none status 0"
    equal "$(SLOW=scale verdicts --only transcode | xargs)" "transcode auto missed transcode nvdec missed status 1"
}

test_memory_is_held_to_that_of_scale_cuda() {
    false_programs
    equal "$(MEMORY=100 verdicts --only memory --modes 'stock|nvdec' | xargs)" "memory nvdec met status 0"
    equal "$(awk '$1 == "memory" { print $3 }' report.txt | xargs)" "1600 1600"
    equal "$(MEMORY=101 verdicts --only memory --modes 'stock|auto' | xargs)" "memory auto missed status 1"
}
