# The helpers of the command-line suites, on planted faults.
# shellcheck shell=bash

test_a_hang_or_a_signal_is_no_refusal() {
    local ending
    refused "bad option" sh -c 'echo bad option; exit 234'
    for ending in 'exit 0' 'timeout 0.01 sleep 9' 'kill -KILL $$' 'kill -BUS $$' 'kill -FPE $$' 'kill -TERM $$' 'exit 255'; do
        if (refused "bad option" sh -c "echo bad option; $ending") 2>/dev/null; then fail "'$ending' passed for a refusal"; fi
    done
}

test_only_listed_skips_pass() {
    local check=$CUVF_SOURCE/tests/support/check-skips
    printf '%s\n' '# a comment' '*: needs a real GPU' 'old.*: too old' >expected
    printf '%s\n' 'ok a.b' 'skip a.c: needs a real GPU' 'skip old.d: too old' | "$check" expected >/dev/null
    refused "Unexpected skip: new.d" "$check" expected <<<'skip new.d: too old'
    refused "Unexpected skip: old.d" "$check" expected <<<'skip old.d: needs mpv'
}
