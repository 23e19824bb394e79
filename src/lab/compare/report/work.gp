# Columns: measured gamma; work for each cell allocated; gamma again, unless the run was start-up only.
x_label = 'Measured gamma, γ'
y_label = 'Work per cell allocated'
x_low = 1; x_high = data_max_x * 1.15
y_low = data_min_y / 2; y_high = (data_max_y + 1) * 2 * (data_max_y / y_low)**0.2
has_lines = 0
stats [*:*] [*:*] $data using (!valid(3)) name 'start_up' nooutput
key[5] = start_up_max > 0 ? 'start-up only' : ''

# Series that share a formula share its curve, which is labelled at its top.
is_new(i) = spaces[i] > 0 && (sum [j = from:i] (spaces[j] == spaces[i])) == 1
formula(i, gamma) = is_new(i) && gamma > spaces[i] ? spaces[i] / (gamma - spaces[i]) : NaN
label_y(i) = y_high / (y_high / y_low)**(0.9 * em / high)
label_x(i) = max(spaces[i] * (1 + 1 / label_y(i)), x_high**((spaces[i] - 1) * 5 * em / wide))
set samples 400
parts = "for [i = from:to] formula(i, x) with lines linecolor '#a8a8a8' linewidth 2, \
    for [i = from:to] $data index i - 1 every ::0::0 \
        using (label_x(i)):(is_new(i) ? label_y(i) : NaN):(sprintf('%g/(γ−%g)', spaces[i], spaces[i])) \
        with labels left offset 0.5,0 textcolor '#555555', \
    for [i = from:to] $data index i - 1 using 3:2 with points linestyle style[i], \
    for [i = from:to] $data index i - 1 using 1:(valid(3) ? NaN : $2) with points linestyle 5"
