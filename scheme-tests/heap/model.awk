# Prints the statistics lines that the manual's rules give for `pairs KEPT DROPPED` on copy, ms or
# compact. The variables are collector, kept and dropped; then gamma (in hundredths) and unit, or fixed.

function round_up(n, step) {
    return int((n + step - 1) / step) * step
}

function print_memory() {
    printf "[Mem stats: allocated %d heap size %d ratio %.2f]\n", allocated, heap, allocated / heap
}

function grow(cells) {
    if (cells > heap)
        heap = round_up(round_up(cells, unit), spaces)
}

function collect() {
    used = allocated > kept ? kept + 1 : allocated
    work += used
    printf "[GC stats: heap size %d live data %d ratio %s]\n", heap, used,
        used ? sprintf("%.2f", heap / used) : "infinite"
    if (!fixed) {
        by_gamma = round_up(gamma * used, 100) / 100
        by_room = spaces * (used + 1)
        grow(by_gamma > by_room ? by_gamma : by_room)
    }
    if (++collections % 10 == 0)
        print_memory()
}

BEGIN {
    spaces = collector == "copy" ? 2 : 1
    heap = fixed ? fixed : round_up(unit, spaces)
    for (allocated = 0; allocated < kept + dropped; allocated++) {
        if (used == int(heap / spaces))
            collect()
        used++
    }
    print_memory()
    printf "[Total GC work: %d collections %s %d objects; %.2f %s/allocation]\n", collections,
        spaces == 2 ? "copied" : "marked", work, allocated ? work / allocated : 0,
        spaces == 2 ? "copies" : "marks"
}
