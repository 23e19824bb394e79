# Columns, at each collection and at the end, all in cells: allocated so far; heap; live data.
set xlabel 'Time (cells allocated)'
set ylabel 'Size (cells)'
set format xy '%.10g'
set xrange [0:*]
set yrange [0:*]

# The heap grows just after a collection, so each size holds back to the collection before.
plot for [i = 1:collectors] $data index i - 1 using 1:2 with fsteps linestyle i notitle, \
    for [i = 1:collectors] $data index i - 1 using 1:3 with lines linestyle i dashtype 3 notitle, \
    for [i = 1:collectors] $data index i - 1 using 1:2 with linespoints linestyle i linewidth 0 \
        pointnumber 6 title name[i], \
    keyentry with lines linecolor '#444444' linewidth 1.5 title 'heap', \
    keyentry with lines linecolor '#444444' linewidth 1.5 dashtype 3 title 'live data'
