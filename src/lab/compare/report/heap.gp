# Columns, at each collection and at the end, all in cells: allocated so far; heap; live data.
unit(most) = most < 5e3 ? 1 : most < 5e6 ? 1e3 : 1e6
cells(most) = most < 5e3 ? 'cells' : most < 5e6 ? 'thousands of cells' : 'millions of cells'
across = unit(data_max_x)
up = unit(data_max_y)
set xlabel sprintf('Time (%s allocated)', cells(data_max_x))
set ylabel sprintf('Size (%s)', cells(data_max_y))
set xrange [0:*]
set yrange [0:data_max_y / up * 1.08]

# The heap grows just after a collection, so each size holds back to the collection before.
plot for [i = 1:collectors] $data index i - 1 using ($1 / across):($2 / up) \
        with fsteps linestyle i notitle, \
    for [i = 1:collectors] $data index i - 1 using ($1 / across):($3 / up) \
        with lines linestyle i dashtype 3 notitle, \
    for [i = 1:collectors] $data index i - 1 using ($1 / across):($2 / up) \
        with linespoints linestyle i linewidth 0 pointnumber 6 title name[i], \
    keyentry with lines linecolor '#444444' linewidth 1.5 title 'heap', \
    keyentry with lines linecolor '#444444' linewidth 1.5 dashtype 3 title 'live data'
