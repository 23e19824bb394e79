# One chart of a uscheme-lab report. To redraw it, run gnuplot on this file, in this folder.

# A series is one program on one collector. It has the collector's line style, the s of its formula
# s/(gamma-s) or 0, and its name; and the program's number and name.
{{names}}

# A block of points for each series. The third column is 1 for a run that had only start-up
# collections. The others are explained above the plot.
$data << END
{{data}}
END

set encoding utf8
stats [*:*] [*:*] $data using 1:2 name 'data' nooutput
stats [*:*] [*:*] $data using 3 name 'start_up' nooutput
settled(y) = column(3) == 1 ? NaN : y
flagged(y) = column(3) == 1 ? y : NaN

# The chart is narrow, with its key below, so that its text can be read on a phone.
width = 460
shorten(text, most) = strlen(text) > most ? '…' . text[strlen(text) - most + 2:*] : text
do for [i = 1:series] {
    name[i] = shorten(name[i], 17)
}
key_rows(entries) = (entries + 1) / 2
key_height(entries) = 22.0 * key_rows(entries) + 10

# Makes a canvas, given the height of the plot with its labels, and the entries in the key.
canvas(height, entries) = sprintf("foot = %g; \
    set terminal svg size width,%g dynamic noenhanced font 'sans-serif,16' background 'white'; \
    set output chart; set bmargin at screen foot + %g; \
    set key at screen 0.5,foot center top Left reverse samplen 2.5 spacing 0.92 \
        width -2 maxrows %d", \
    key_height(entries) / (height + key_height(entries)), height + key_height(entries), \
    58 / (height + key_height(entries)), key_rows(entries))
set title shorten(program[1], 36) offset 0,-0.7
set rmargin at screen 0.96
set xlabel offset 0,0.9
set ylabel offset 1.2,0
set border 3 linecolor '#444444'
set tics nomirror out scale 0.6,0
set xtics offset 0,0.4
set ytics offset 0.5,0
set grid linetype 1 linecolor '#e6e6e6'

# Hollow markers and dashes keep collectors apart in grey, and where two of them coincide.
# None is a star, which means start-up.
array colour[9] = ['#0072b2', '#d55e00', '#009e73', '#b5508a', '#9a7200', '#555555', '#000000', \
    '#3a9fd6', '#6a3d9a']
array marker[13] = [6, 4, 8, 12, 10, 2, 14, 1, 7, 5, 9, 13, 15]
array dash[9] = ['', '_', '.', '_.', '-', '_..', '-.', '__.', '-..']
do for [i = 1:series] {
    set style line i linecolor rgb colour[(style[i] - 1) % 9 + 1] linewidth 1.5 \
        pointtype marker[(style[i] - 1) % 13 + 1] pointsize 1.2
    if ((style[i] - 1) % 9 > 0) {
        set style line i dashtype dash[(style[i] - 1) % 9 + 1]
    }
}

# Parts of a plot. The first joins each series but for its start-up runs, which the second stars.
curves = "for [i = 1:series] $data index i - 1 using 1:(settled($2)) with linespoints \
    linestyle i title name[i]"
star_title = start_up_max > 0 ? '* start-up only' : ''
stars = "for [i = 1:series] $data index i - 1 using 1:(flagged($2)) with points linestyle i \
    notitle, $data using 1:(flagged($2)):('*') with labels offset 0.9,0.1 notitle, \
    keyentry with points pointsize 0 title star_title"

# Collectors that share a formula share its curve.
formula(s, gamma) = gamma > s ? s / (gamma - s) : NaN
all_spaces = ' '
do for [i = 1:series] {
    if (spaces[i] > 0 && strstrt(all_spaces, sprintf(' %g ', spaces[i])) == 0) {
        all_spaces = all_spaces . sprintf('%g ', spaces[i])
    }
}
set samples 400
formulas = words(all_spaces) == 0 ? "keyentry notitle" : \
    "for [s in all_spaces] formula(s + 0.0, x) with lines linecolor '#b4b4b4' linewidth 2 * s \
        title sprintf('%s/(γ−%s)', s, s)"

# Labels a logarithmic axis, given the ends of its range, with numbers that are easy to read.
steps(low, high) = high / low < 16 ? '1 1.5 2 3 4 6' : high / low < 300 ? '1 2 5' : '1'
tick(step, power) = sprintf('"%.10g" %.10g', step * 10.0**power, step * 10.0**power)
ticks_from(list, n) = tick(word(list, n % words(list) + 1), n / words(list) - 6) . \
    (n + 1 < 15 * words(list) ? ', ' . ticks_from(list, n + 1) : '')
log_axis(axis, low, high) = sprintf('set logscale %s; set %srange [%g:%g]; set %stics (%s)', \
    axis, axis, low, high, axis, ticks_from(steps(low, high), 0))
