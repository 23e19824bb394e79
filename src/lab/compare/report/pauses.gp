# Columns, in milliseconds: the median pause; the longest; the 99th percentile.
x_label = 'CPU time of a pause (ms)'
y_label = ''
x_low = data_min_x / 2; x_high = data_max_y * 2
y_low = 0; y_high = 2
has_strips = 1
has_lines = 0
set border 0
set xtics scale 0
key[1] = 'median'; key[2] = '99th percentile'; key[3] = 'longest'
set style line 1 linecolor '#0060a8' pointtype 7 pointsize 0.9
set style line 2 linecolor '#0060a8' pointtype 1 pointsize 1.6
set style line 3 linecolor '#0060a8' pointtype 6 pointsize 1.6
parts = "1 with lines linecolor '#d0d0d0', \
    $data index from - 1 using 1:(1):($2 - $1):(0) \
        with vectors nohead linecolor '#a9c8e2' linewidth 5, \
    for [k = 1:3] $data index from - 1 using (k == 1 ? $1 : k == 2 ? $3 : $2):(1) \
        with points linestyle k"
