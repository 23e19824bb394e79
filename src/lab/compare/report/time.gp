# Columns: peak heap in cells; median CPU time in milliseconds; the two bounds on that time.
stats [*:*] [*:*] $data using 4 name 'bound' nooutput
x_label = 'Peak heap (cells)'
y_label = 'CPU time (ms)'
x_low = data_min_x / 1.35; x_high = data_max_x * 1.35
y_low = 0; y_high = bound_max * 1.1
parts = "for [i = from:to] $data index i - 1 using 1:3:(0):($4 - $3) \
        with vectors nohead linestyle style[i] linewidth 1 dashtype solid, \
    for [i = from:to] $data index i - 1 using 1:2 smooth unique \
        with linespoints linestyle style[i]"
