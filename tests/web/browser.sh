# shellcheck shell=bash
# For tests that use a browser, after common.sh. $BROWSER_UNDER_TEST names it; by default, chromium.

# needs_browser [PROGRAM ...]: needs those, Node, the browser, and its driver (tests/web/install).
needs_browser() {
    needs node "${BROWSER_UNDER_TEST:-chromium}" "${srcdir:?}/tests/web/node_modules/.bin/browsers" "$@"
}

# use_browser SCRIPT: the last step of a test. Sanitizers have seen all that they can by then.
use_browser() {
    if [[ -n ${SANITIZED-} ]]; then
        echo "skipped: the pages were made, but a sanitized build does not open them"
        exit 77
    fi
    node "$1"
}
