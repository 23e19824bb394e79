# Columns: measured gamma; cells copied or marked for each cell allocated.
set xlabel 'Measured gamma, γ (heap cells per live cell)'
set ylabel 'Cells copied or marked per cell allocated'
eval log_axis('x', 1, data_max_x * 1.15)
eval log_axis('y', data_min_y / 1.5, data_max_y * 2.5)
set samples 400

# Collectors that share a formula share its curve.
formula(s, gamma) = gamma > s ? s / (gamma - s) : NaN
formulas = ' '
do for [i = 1:collectors] {
    if (spaces[i] > 0 && strstrt(formulas, sprintf(' %g ', spaces[i])) == 0) {
        formulas = formulas . sprintf('%g ', spaces[i])
    }
}

plot for [i = 1:collectors] $data index i - 1 with points linestyle i title name[i], \
    for [s in formulas] formula(s + 0.0, x) with lines linecolor '#444444' dashtype int(s) \
        title sprintf('%s/(γ−%s)', s, s)
