# Columns: the percentile, numbered from 1; the pause in milliseconds.
eval canvas(370, series)
set xlabel 'Percentile of pauses (%)'
set ylabel 'Pause (ms)'
set xtics ('50' 1, '90' 2, '99' 3, '100' 4)
set xrange [0.8:4.2]
eval log_axis('y', data_min_y / 1.5, data_max_y * 1.5)

plot @curves
