# Fills in a starter: awk -v last=STEP -f solve.awk SOLUTION STARTER
#
# In a solution, "== STEP FROM" or "== STEP FROM == TO" introduces the lines that replace the
# starter's line that holds the text FROM, or the lines from there to the one that holds TO. Steps
# after `last` are left out, and so are the lines of a solution that end in /* STEP */ for them.
NR == FNR && /^== / {
    split(substr($0, 6), texts, " == ")
    wanted = $2 <= last
    if (wanted) {
        from[++count] = texts[1]
        to[count] = 2 in texts ? texts[2] : texts[1]
    }
    next
}
NR == FNR {
    if (wanted && !(match($0, /\/\* [0-9] \*\/$/) && substr($0, RSTART + 3, 1) + 0 > last)) {
        lines[count] = lines[count] $0 "\n"
    }
    next
}
{
    for (i = 1; i <= count && !open; i++) {
        if (index($0, from[i])) {
            printf "%s", lines[i]
            open = i
            used++
        }
    }
    if (!open) {
        print
    } else if (index($0, to[open])) {
        open = 0
    }
}
END {
    exit used != count || open
}
