# Columns: peak heap size in KiB; CPU time in milliseconds; start-up; the bounds on that time.
eval canvas(370, series + int(start_up_max))
set xlabel 'Peak heap size (KiB)'
set ylabel 'CPU time (ms)'
eval log_axis('x', data_min_x / 1.3, data_max_x * 1.3)
set yrange [0:*]
if (!is_sound) {
    set label 'Runs too short or too few to rank' at graph 0.5,0.08 center
}

plot for [i = 1:series] $data index i - 1 using 1:4:(0):($5 - $4) with vectors nohead \
        linestyle i linewidth 1 dashtype solid notitle, \
    @curves, @stars
