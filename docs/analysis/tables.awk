# Reads the CSV files, and then copies analysis.md with a new table after each <!-- table NAME -->.

function text(file, program, collector, gamma, column) {
    return cell[file, program, collector, gamma + 0, column]
}

function at_four(program, collector, column) {
    return text("all.csv", program, collector, 4, column)
}

function percent(number) {
    return number ^ 2 < 0.05 ^ 2 ? "0%" : sprintf(number ^ 2 < 100 ? "%+.1f%%" : "%+.0f%%", number)
}

function heading(first, titles,    list, count, i, line, rule) {
    count = split(titles, list, ",")
    line = "| " first " |"
    rule = "|---|"
    for (i = 1; i <= count; i++) {
        line = line " " list[i] " |"
        rule = rule "--:|"
    }
    print line "\n" rule
}

# Of CPU time against work over the sweep, by least squares.
function slope(key,    n) {
    n = points[key]
    return (n * sum_xy[key] - sum_x[key] * sum_y[key]) / (n * sum_xx[key] - sum_x[key] ^ 2)
}

function entry(table, program, key,    work, copy, ms) {
    if (table == "misses") {
        return percent(least[program, key]) " to " percent(most[program, key])
    }
    if (table == "asked") {
        work = at_four(program, key, "work_per_allocation") / (key == "copy" ? 1 : 1 / 3)
        return sprintf("%.1f; %s", at_four(program, key, "measured_gamma"), percent(100 * work - 100))
    }
    if (table == "race") {
        copy = text("times.csv", program, "copy", key, "cpu_ms")
        ms = text("times.csv", program, "ms", key, "cpu_ms")
        return sprintf("%.2f", copy / ms)
    }
    if (table == "costs") {
        return sprintf("%.1f", 1e6 * slope(program SUBSEP key))
    }
    return sprintf("%.3f; %.1f", at_four(program, key, "work_per_allocation"),
        at_four(program, key, "peak_heap") * 16 / 2 ^ 20)
}

function write_table(table, file, keys,    list, count, p, k, line) {
    heading("program", keys)
    count = split(keys, list, ",")
    for (p = 1; p <= program_count[file]; p++) {
        line = "| " programs[file, p] " |"
        for (k = 1; k <= count; k++) {
            line = line " " entry(table, programs[file, p], list[k]) " |"
        }
        print line
    }
}

function note_point(key, x, y) {
    points[key]++
    sum_x[key] += x
    sum_y[key] += y
    sum_xx[key] += x * x
    sum_xy[key] += x * y
}

function note_miss(key, miss) {
    if (!(key in least) || miss < least[key]) {
        least[key] = miss
    }
    if (!(key in most) || miss > most[key]) {
        most[key] = miss
    }
}

FILENAME ~ /csv$/ && FNR == 1 {
    split($0, columns)
    next
}

FILENAME ~ /csv$/ {
    if (programs[FILENAME, program_count[FILENAME]] != $1) {
        programs[FILENAME, ++program_count[FILENAME]] = $1
    }
    for (i = 1; i <= NF; i++) {
        cell[FILENAME, $1, $2, $3 + 0, columns[i]] = row[columns[i]] = $i
    }
    if (FILENAME == "sweep.csv") {
        note_point($1 SUBSEP $2, row["work"], row["cpu_ms"])
        note_miss($1 SUBSEP $2, 100 * (row["work_per_allocation"] / row["predicted"] - 1))
    }
    next
}

/^<!-- end -->$/ { is_stale = 0; print "" }
!is_stale { print }
/^<!-- table / { is_stale = 1; print "" }
/^<!-- table machine / { print "The machine is " machine "." }
/^<!-- table misses / { write_table("misses", "sweep.csv", "copy,ms,compact") }
/^<!-- table asked / { write_table("asked", "all.csv", "copy,ms") }
/^<!-- table race / { write_table("race", "times.csv", "2.5,3,4,6,10") }
/^<!-- table costs / { write_table("costs", "times.csv", "copy,ms,compact") }
/^<!-- table all / {
    write_table("all", "all.csv", "copy,ms,compact,generational,incremental,conservative")
}
