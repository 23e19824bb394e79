# Prints a man page, with the part between each '.\" From: COMMAND' and '.\" End.' made afresh from
# that command's help. `make update-man` does this to every page.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return (text ~ /^\./ ? "\\&" : "") text
}

function print_help(command,    line, has_gap, previous, option) {
    while ((command | getline line) > 0) {
        if (line == "") {
            has_gap = 1
            continue
        }
        if (line ~ /^  -/) {
            option = line
            sub(/^ +/, "", option)
            sub(/ .*/, "", option)
            print ".TP\n.B " escaped(option)
            sub(/^ +[^ ]+ */, "", line)
        } else if (line ~ /^                         /) {
            sub(/^ +/, "", line)
        } else if (has_gap) {
            print ".PP"
        } else if (line !~ /^ / && previous ~ /^([Uu]sage:| )/) {
            print ".br"
        }
        if (line != "")
            print escaped(line)
        previous = line
        has_gap = 0
    }
    if (close(command) != 0 || previous == "")
        exit 1
}

/^\.\\" End\./ { is_old = 0 }
!is_old { print }
/^\.\\" From: / {
    is_old = 1
    print_help(substr($0, index($0, ":") + 2))
}
