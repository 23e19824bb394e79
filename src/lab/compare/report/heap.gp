# Columns, in cells: allocated so far; heap; unused; live data. The last point is the run's end.
stats [*:*] [*:*] $data using 4 name 'live' nooutput
unit(most) = most < 5e3 ? 1 : most < 5e6 ? 1e3 : 1e6
cells(most) = most < 5e3 ? 'cells' : most < 5e6 ? 'thousand cells' : 'million cells'
across = unit(data_max_x)
set xrange [0:data_max_x / across]
set lmargin at screen 0.2

eval canvas(520, series)
set multiplot
middle = (1 + foot) / 2 + 0.03

# Each collector's markers are spaced differently, so that they show where the lines coincide.
up = unit(live_max)
set xlabel sprintf('Allocated (%s)', cells(data_max_x))
set ylabel sprintf("Live data\n(%s)", cells(live_max))
set yrange [0:(live_max + 1) / up * 1.1]
set tmargin at screen middle - 0.02
unset title
plot for [i = 1:series] $data index i - 1 using ($1 / across):($4 / up) \
    with linespoints linestyle i pointnumber 4 + i title name[i]

# The heap grows just after a collection, so each size holds back to the collection before.
up = unit(data_max_y)
set title shorten(program[1], 44)
unset key
unset xlabel
unset tmargin
set format x ''
set ylabel sprintf("Heap\n(%s)", cells(data_max_y))
set yrange [0:data_max_y / up * 1.1]
set bmargin at screen middle + 0.02
plot for [i = 1:series] $data index i - 1 using ($1 / across):($2 / up) with fsteps linestyle i, \
    for [i = 1:series] $data index i - 1 using ($1 / across):($2 / up) \
        with linespoints linestyle i linewidth 0 pointnumber 4 + i
unset multiplot
