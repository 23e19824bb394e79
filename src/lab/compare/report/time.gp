# Columns: peak heap size in KiB; CPU time in milliseconds.
set xlabel 'Peak heap size (KiB)'
set ylabel 'CPU time (ms)'
eval log_axis('x', data_min_x / 1.3, data_max_x * 1.3)
set yrange [0:data_max_y * 1.1]

plot for [i = 1:collectors] $data index i - 1 with linespoints linestyle i title name[i]
