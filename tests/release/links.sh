#!/usr/bin/env bash
# Each link in the README and the manual leads to a file, and to a heading if it names one.
# shellcheck source=../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"

prose() {
    awk '/^```/ { inside = !inside; next } !inside' "$1"
}

anchors() {
    prose "$1" | sed -nE 's/^#+ //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'
}

# Those with no scheme such as https:, and not inside code.
links() {
    prose "$1" | sed -E "s/\`[^\`]*\`//g; s/\]\(/\n&/g" | sed -nE 's/^\]\(([^):]*)\).*/\1/p'
}

# leads_somewhere PAGE LINK
leads_somewhere() {
    local file=$1
    [[ $2 == '#'* ]] || file=$(dirname "$1")/${2%#*}
    [[ -e $file ]] && { [[ $2 != *'#'* ]] || grep -qFx -- "${2#*#}" <(anchors "$file"); }
}

broken_links() {
    links "$1" | while read -r link; do
        leads_somewhere "$1" "$link" || echo "$1: $link"
    done
}

printf '%s\n' "# It's \`here\`" '[a](#its-here) [b](page.md#gone) [c](none.md) [d](page.md)' >page.md
same 'a sample' "$(broken_links page.md)" $'page.md: page.md#gone\npage.md: none.md'

for page in "$srcdir"/{.,docs,scheme-tests}/*.md; do
    broken_links "$page"
done >broken
same 'broken links' "$(cat broken)" ''
