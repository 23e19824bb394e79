#!/usr/bin/env bash
# The viewer's browser tests again, in Firefox.
BROWSER_UNDER_TEST=firefox-esr exec "${srcdir:?}/tests/lab/view/chromium.sh"
