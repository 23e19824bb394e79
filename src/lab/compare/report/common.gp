# One chart of a uscheme-lab report. To redraw it, run gnuplot on this file, in this folder.

# Each collector has a name, a line style, and the s of its formula s/(gamma-s), or 0.
{{names}}

# A block of points for each collector. The columns are explained above the plot.
$data << END
{{data}}
END

set encoding utf8
set terminal svg size 760,440 dynamic noenhanced font 'sans-serif,15' background 'white'
set output chart
set title program offset 0,-0.5 font 'sans-serif,17'
longest = 9
do for [i = 1:collectors] {
    longest = strlen(name[i]) > longest ? strlen(name[i]) : longest
}
set rmargin (longest < 40 ? longest : 40) * 0.7 + 7
set key at graph 1.02,1 left top Left reverse samplen 2 spacing 1.2
set xlabel offset 0,0.6
set ylabel offset 1,0
set border 3 linecolor '#444444'
set tics nomirror out scale 0.6,0
set xtics offset 0,0.3
set grid linetype 1 linecolor '#e6e6e6'

# Hollow markers of different shapes stay apart in grey, and where two collectors coincide.
array colour[8] = ['#0072b2', '#d55e00', '#009e73', '#b5508a', '#9a7200', '#555555', '#000000', \
    '#3a9fd6']
array marker[13] = [6, 4, 8, 12, 10, 2, 3, 14, 1, 7, 5, 9, 13]
do for [i = 1:collectors] {
    set style line i linecolor rgb colour[(style[i] - 1) % 8 + 1] linewidth 1.5 \
        pointtype marker[(style[i] - 1) % 13 + 1] pointsize 1.2
}

stats [*:*] [*:*] $data using 1:2 name 'data' nooutput

# Labels a logarithmic axis, given the ends of its range, with numbers that are easy to read.
steps(low, high) = high / low < 16 ? '1 1.5 2 3 4 6' : high / low < 3000 ? '1 2 5' : '1'
tick(step, power) = sprintf('"%.10g" %.10g', step * 10.0**power, step * 10.0**power)
ticks_from(list, n) = tick(word(list, n % words(list) + 1), n / words(list) - 6) . \
    (n + 1 < 15 * words(list) ? ', ' . ticks_from(list, n + 1) : '')
log_axis(axis, low, high) = sprintf('set logscale %s; set %srange [%g:%g]; set %stics (%s)', \
    axis, axis, low, high, axis, ticks_from(steps(low, high), 0))
