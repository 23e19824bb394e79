# Unfolds the list of calls after an error into one line: their number, and if they are few the line
# of each, with 0 for a predefined function. Drops the other indented lines.
function add(line) {
    lines[++count] = line
}
function number_before(word) {
    return match($0, "[0-9]+ " word) ? substr($0, RSTART, RLENGTH) + 0 : 1
}
/^  in / {
    line = match($0, / line [0-9]+/) ? substr($0, RSTART + 6, RLENGTH - 6) : 0
    for (times = number_before("times"); times > 0; times--) add(line)
}
/^  \(those / {
    cycle = number_before("calls")
    for (rest = cycle * (number_before("times") - 1); rest > 0; rest--) add(lines[count + 1 - cycle])
}
/^  \([0-9]+ more calls/ {
    count += number_before("more")
}
/^  in the top-level form/ {
    printf "%d calls", count
    for (i = 1; count <= 7 && i <= count; i++) printf " %d", lines[i]
    print ""
    count = 0
}
!/^  /
