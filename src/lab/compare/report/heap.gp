# Columns, in cells: allocated so far; heap; unused; live data. The last point is the run's end.
stats [*:*] [*:*] $data using 4 name 'live' nooutput
unit(most) = most < 9e2 ? 1 : most < 9e5 ? 1e3 : 1e6
cells(most) = most < 9e2 ? 'cells' : most < 9e5 ? 'thousand cells' : 'million cells'
across = unit(data_max_x)
set xrange [0:data_max_x / across]
set lmargin at screen 0.2

eval canvas(520, series)
set multiplot
middle = (1 + foot) / 2 + 0.03

# A line is marked at its first point in each quarter. Each series has its quarters shifted, so that
# the markers show where lines coincide.
quarter(i) = floor(4 * column(1) / data_max_x + 1.0 * i / series)
marked(i, y) = (is_new = column(0) > 0 && quarter(i) != last, last = quarter(i), is_new ? y : NaN)
last = 0

up = unit(live_max)
set xlabel sprintf('Allocated (%s)', cells(data_max_x))
set ylabel sprintf("Live data\n(%s)", cells(live_max))
set yrange [0:(live_max + 1) / up * 1.1]
set tmargin at screen middle - 0.02
unset title
plot for [i = 1:series] $data index i - 1 using ($1 / across):($4 / up) with lines linestyle i notitle, \
    for [i = 1:series] $data index i - 1 using ($1 / across):(marked(i, $4 / up)) \
        with points linestyle i notitle, \
    for [i = 1:series] keyentry with linespoints linestyle i title name[i]

# The heap grows just after a collection, so each size holds back to the collection before.
up = unit(data_max_y)
set title shorten(program[1], 36)
unset key
unset xlabel
unset tmargin
set format x ''
set ylabel sprintf("Heap\n(%s)", cells(data_max_y))
set yrange [0:data_max_y / up * 1.1]
set bmargin at screen middle + 0.02
plot for [i = 1:series] $data index i - 1 using ($1 / across):($2 / up) with fsteps linestyle i, \
    for [i = 1:series] $data index i - 1 using ($1 / across):(marked(i, $2 / up)) \
        with points linestyle i
unset multiplot
