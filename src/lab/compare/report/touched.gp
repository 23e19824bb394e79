# Columns: measured gamma; cells copied, marked or swept for each cell allocated.
x_label = 'Measured gamma, γ'
y_label = 'Cells touched per cell allocated'
x_low = 1; x_high = data_max_x * 1.15
y_low = data_min_y / 2; y_high = data_max_y * 1.5
parts = "for [i = from:to] $data index i - 1 using 1:2 smooth unique \
        with linespoints linestyle style[i]"
