# Columns: measured gamma; work for each cell allocated.
eval canvas(370, series + words(all_spaces) + int(start_up_max))
set xlabel 'Measured gamma, γ'
set ylabel 'Work per cell allocated'
eval log_axis('x', 1, data_max_x * 1.15)
eval log_axis('y', data_min_y / 1.5, data_max_y * 2.5)

plot @formulas, \
    for [i = 1:series] $data index i - 1 using 1:(settled($2)) with points linestyle i \
        title name[i], \
    @stars
