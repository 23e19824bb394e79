# Columns: measured gamma; cells copied, marked or swept for each cell allocated.
eval canvas(370, series + int(start_up_max))
set xlabel 'Measured gamma, γ'
set ylabel 'Cells touched per cell allocated'
eval log_axis('x', 1, data_max_x * 1.15)
eval log_axis('y', data_min_y / 1.5, data_max_y * 1.5)

plot @curves, @stars
