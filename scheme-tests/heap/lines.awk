# Reads the statistics of a whole run, and fails on a line with the wrong text, place or ratio.
# The variables verb and noun are the Total line's words.

function need(is_true, what) {
    if (!is_true) {
        print "line " NR " has the wrong " what ": " $0
        has_failed = 1
        exit 1
    }
}

function ratio(top, bottom, if_undefined) {
    return bottom ? sprintf("%.2f", top / bottom) : if_undefined
}

{ need(previous != "Total", "place") }

/^\[GC stats: heap size [0-9]+ live data [0-9]+ ratio [^ ]+\]$/ {
    need(previous == (collections % 10 ? "GC" : collections ? "Mem" : ""), "place")
    need($10 == ratio($5, $8, "infinite") "]", "ratio")
    need($8 <= $5, "live data")
    collections++
    previous = "GC"
    next
}

/^\[Mem stats: allocated [0-9]+ heap size [0-9]+ ratio [^ ]+\]$/ {
    need($9 == ratio($4, $7) "]", "ratio")
    need($4 >= allocated, "allocation")
    allocated = $4
    memory_lines++
    previous = "Mem"
    next
}

/^\[Total GC work: [0-9]+ collections [a-z]+ [0-9]+ objects; [^ ]+ [a-z]+\/allocation\]$/ {
    need(previous == "Mem" && memory_lines == int(collections / 10) + 1, "place")
    need($4 == collections, "count")
    need($6 == verb && $10 == noun "/allocation]", "words")
    need($9 "" == ratio($7, allocated, "0.00"), "ratio")
    previous = "Total"
    next
}

{ need(0, "text") }

END {
    if (!has_failed)
        need(previous == "Total", "ending")
}
