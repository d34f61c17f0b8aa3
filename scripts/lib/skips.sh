# shellcheck shell=bash
# The list of skipped tests. Each line of it holds what a test needed, and the test's name.

# report_skips LIST: prints the list by need. With JUMP_TEST_MAY_SKIP set, fails on any need that it does not name.
report_skips() {
    local need unexpected=()
    [ -s "$1" ] || echo "Nothing was skipped."
    while read -r need; do
        echo "Without $need:"
        awk -v need="$need" '$1 == need { $1 = "   "; print }' "$1" | sort -u
        [[ ! -v JUMP_TEST_MAY_SKIP || " $JUMP_TEST_MAY_SKIP " = *" $need "* ]] || unexpected+=("$need")
    done < <(cut -d ' ' -f 1 "$1" | sort -u)
    [ ${#unexpected[@]} = 0 ] || {
        echo "No test may be skipped here for lack of: ${unexpected[*]}" >&2
        return 1
    }
}
