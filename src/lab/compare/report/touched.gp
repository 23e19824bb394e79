# Columns: measured gamma; cells copied, marked or swept for each cell allocated.
set xlabel 'Measured gamma, γ (heap cells per live cell)'
set ylabel 'Cells touched per cell allocated'
eval log_axis('x', 1, data_max_x * 1.15)
eval log_axis('y', data_min_y / 1.5, data_max_y * 1.5)

plot for [i = 1:collectors] $data index i - 1 smooth unique with linespoints linestyle i \
    title name[i]
