# Columns: the clock; heap; the least and the most live data that nearby collections found. The heap
# grows just after a collection, so each size holds back to the collection before.
x_label = is_foreign ? 'Collections' : 'Cells allocated'
y_label = 'Cells'
x_low = 0; x_high = data_max_x
y_low = 0; y_high = data_max_y * 1.1
key[1] = 'heap'; key[2] = 'live data'
set style line 1 linecolor '#000000' linewidth 2 pointsize 0
set style line 2 linecolor '#c84b00' linewidth 1 pointtype 7 pointsize 0.3 dashtype solid
parts = "$data index from - 1 using 1:3:4 with filledcurves fillcolor '#f0c4a8', \
    $data index from - 1 using 1:4 with linespoints linestyle 2, \
    $data index from - 1 using 1:2 with fsteps linestyle 1"
