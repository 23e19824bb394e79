set encoding utf8
stats [*:*] [*:*] $data using 1:2 name 'data' nooutput

# Each marker fits inside the one before, so that none hides another, in grey too.
shrink = panels > 3 ? 0.7 : 1
set style line 1 linecolor '#0060a8' linewidth 1.5 pointtype 6 pointsize 1.7 * shrink
set style line 2 linecolor '#c84b00' linewidth 1.5 pointtype 4 pointsize 1.1 * shrink dashtype (8, 4)
set style line 3 linecolor '#007a55' linewidth 1.5 pointtype 9 pointsize 0.7 * shrink dashtype (2, 4)
set style line 4 linecolor '#000000' linewidth 1 pointtype 2 pointsize 1.5 * shrink dashtype (12, 6, 2, 6)
set style line 5 linecolor '#666666' linewidth 1 pointtype 3 pointsize 0.8
set border 3 linecolor '#666666'
set tics nomirror out scale 0.4,0 textcolor '#333333'
set xtics offset 0,0.4
set ytics offset 0.5,0
set grid linetype 1 linecolor '#e4e4e4'
unset key
has_lines = 1
has_strips = 0
