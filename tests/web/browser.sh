# shellcheck shell=bash
# For tests that use a browser, after common.sh. $BROWSER_UNDER_TEST names it; by default, chromium.

# needs_browser [PROGRAM ...]: needs those, Node, the browser, and its driver (tests/web/install).
needs_browser() {
    needs node "${BROWSER_UNDER_TEST:-chromium}" "${srcdir:?}/tests/web/node_modules/.bin/browsers" "$@"
}
