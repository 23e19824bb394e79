# shellcheck shell=bash
# For tests that use a browser. $BROWSER_UNDER_TEST names it; the default is chromium.

# needs PROGRAM ...: skips the test if one is missing, or fails it under REQUIRE_BROWSER=1.
needs() {
    local program
    for program; do
        if ! command -v "$program" >/dev/null; then
            echo "$program is missing" >&2
            [[ -z ${REQUIRE_BROWSER:-} ]] || exit 1
            exit 77
        fi
    done
}

# needs_browser [PROGRAM ...]: the same for Node, the browser and its driver (tests/web/install).
needs_browser() {
    BROWSER_UNDER_TEST=${BROWSER_UNDER_TEST:-chromium}
    needs node "$BROWSER_UNDER_TEST" "${srcdir:?}/tests/web/node_modules/.bin/browsers" "$@"
}
