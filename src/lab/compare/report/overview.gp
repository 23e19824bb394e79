# Columns: measured gamma; work for each cell allocated. A point is drawn as its program's number.
is_new_collector(i) = (sum [j = 1:i] (style[j] == style[i])) == 1
is_new_program(i) = (sum [j = 1:i] (number[j] == number[i])) == 1
do for [i = 1:series] {
    program[i] = sprintf('%d  %s', number[i], shorten(program[i], 15))
}
entries = int(sum [i = 1:series] (is_new_collector(i) + is_new_program(i)))
eval canvas(430, entries + words(all_spaces) + int(start_up_max))
unset title
set key at screen 0.01,foot left width -5.5
set xlabel 'Measured gamma, γ'
set ylabel 'Work per cell allocated'
eval log_axis('x', 1, data_max_x * 1.15)
eval log_axis('y', data_min_y / 1.5, data_max_y * 1.5)

plot @formulas, \
    for [i = 1:series] $data index i - 1 using 1:(settled($2)) with lines linestyle i linewidth 1 \
        title is_new_collector(i) ? name[i] : '', \
    for [i = 1:series] $data index i - 1 using 1:2:(sprintf($3 == 1 ? '%d*' : '%d', number[i])) \
        with labels textcolor linestyle i notitle, \
    for [i = 1:series] keyentry with points pointsize 0 title is_new_program(i) ? program[i] : '', \
    keyentry with points pointsize 0 title star_title
