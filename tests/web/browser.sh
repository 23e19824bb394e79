# shellcheck shell=bash
# For tests that use a browser, after common.sh. $BROWSER_UNDER_TEST names it; by default, chromium.

needs_node() {
    needs node
    node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' ||
        skip "Node $(node --version) is older than 18"
}

# needs_browser [PROGRAM ...]: needs those, Node, the browser, and its driver (tests/web/install).
needs_browser() {
    needs_node
    needs "${BROWSER_UNDER_TEST:-chromium}" "${srcdir:?}/tests/web/node_modules/.bin/browsers" "$@"
}

use_browser() {
    node "$1"
}
