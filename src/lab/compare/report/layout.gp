# The rest lays the chart out, in pixels from its top left corner, and draws it twice: for a screen
# or paper, and for a phone. A long name is wrapped, and never cut.
fit(pixels) = int(pixels / (0.62 * em))
wrap(text, pixels) = strlen(text) <= fit(pixels) ? text : \
    text[1:fit(pixels)] . "\n" . wrap(text[fit(pixels) + 1:*], pixels)
depth(text, pixels) = 1.5 * em * ceil(1.0 * strlen(text) / fit(pixels))
across(x) = 1.0 * x / width
down(y) = 1 - 1.0 * y / height
max(a, b) = a > b ? a : b

# The ticks are round numbers, as many as have room.
short(n) = n >= 1e6 ? sprintf('%gM', n / 1e6) : n >= 1e3 ? sprintf('%gk', n / 1e3) : sprintf('%g', n)
round_up(n) = (power = 10.0**floor(log10(n)), power * (n <= 2 * power ? 2 : n <= 5 * power ? 5 : 10))
steps(room) = room > 7 ? '1 1.5 2 3 4 6' : room > 2.7 ? '1 2 5' : room > 1.7 ? '1 3' : '1'
log_tick(list, n) = word(list, n % words(list) + 1) * 10.0**(n / words(list) - 5)
tick(low, high, count, n) = low == 0 ? n * round_up(max(1.0 * high / count, 0.1)) : \
    log_tick(steps(count / log10(1.0 * high / low)), n)
ticks(low, high, count, shows, n) = (at = tick(low, high, count, n), at > high ? '' : \
    sprintf("'%s' %g,", shows ? short(at) : '', at) . ticks(low, high, count, shows, n + 1))
axis(name, low, high, count, shows) = (list = ticks(low, high, count, shows, 0), \
    sprintf('%s logscale %s; set %srange [%g:%g]; set %stics (%s)', low > 0 ? 'set' : 'unset', \
        name, name, low, high, name, list[1:strlen(list) - 1]))

if (series > 1 && series == panels && key[1] eq '') {
    set style line 1 pointtype 7 pointsize 0.7
}
do for [is_narrow = 0:1] {
    width = is_narrow ? 360 : 900
    em = is_narrow ? 13.0 : 15.0
    columns = panels <= 3 ? panels : panels == 4 ? 2 : panels <= 6 || panels == 9 ? 3 : 4
    columns = has_strips ? 1 : !is_narrow ? columns : panels > 3 && panels == series ? 2 : 1
    rows = (panels + columns - 1) / columns
    left = has_strips ? 2.3 * em : 3.4 * em
    wide = (width - left) / columns - 1.3 * em
    high = has_strips ? 16 : is_narrow ? 0.66 * wide : rows > 1 ? 600 / (columns + 0.3) : columns > 1 ? 230 : 270

    # The key flows like a line of text.
    array key_x[|key|]
    array key_y[|key|]
    x = title eq '' ? 0 : is_narrow ? width : 0.62 * em * strlen(title) + 30
    y = max(0, depth(title, width - 2 * em) - 1.5 * em) + 0.8 * em
    do for [k = 1:|key|] {
        size = key[k] eq '' ? 0 : 0.62 * em * strlen(key[k]) + 50
        if (x > 0 && size > 0 && x + size > width) {
            x = 0
            y = y + 1.5 * em
        }
        key_x[k] = x
        key_y[k] = y
        x = x + size
        y = y + max(0, depth(key[k], width - 50) - 1.5 * em)
    }
    top = y + (y_label ne '' ? 2.6 * em : em)

    # Each row of panels has room above it for its longest heading.
    array row_y[rows]
    do for [p = 1:panels] {
        row = (p - 1) / columns + 1
        y = row == 1 ? top : row_y[row - 1] + high + (has_strips ? 0.9 : 2) * em
        y = y + depth(heading[p], wide) + 0.3 * em
        row_y[row] = (p - 1) % columns == 0 ? y : max(y, row_y[row])
    }
    height = row_y[rows] + high + 3.7 * em

    set terminal svg size width,height dynamic noenhanced font sprintf('sans-serif,%g', em) \
        background 'white'
    set output word(pictures, is_narrow + 1)
    set multiplot
    set label wrap(title, width - 2 * em) at screen across(4), down(0.8 * em)
    set label y_label at screen across(4), down(top - em)
    set label x_label at screen across((left + width) / 2), down(height - 0.9 * em) center
    do for [k = 1:|key|] {
        if (key[k] ne '') {
            set label wrap(key[k], width - 50) at screen across(key_x[k] + 40), down(key_y[k])
            set label '' at screen across(key_x[k] + 19), down(key_y[k]) point linestyle k
            if (has_lines && k < 5) {
                set arrow from screen across(key_x[k] + 4), down(key_y[k]) \
                    rto screen across(30), 0 nohead linestyle k
            }
        }
    }
    do for [p = 1:panels] {
        x = left + (p - 1) % columns * (wide + 1.3 * em)
        y = row_y[(p - 1) / columns + 1]
        set lmargin at screen across(x)
        set rmargin at screen across(x + wide)
        set tmargin at screen down(y)
        set bmargin at screen down(y + high)
        set label wrap(heading[p], wide) \
            at screen across(x), down(y - depth(heading[p], wide) + 0.6 * em)
        eval axis('x', x_low, x_high, wide / (has_strips ? 5 : 3.4) / em, !has_strips || p == panels)
        eval axis('y', y_low, y_high, high / (2 * em), (p - 1) % columns == 0)
        if (has_strips) {
            unset ytics
        }
        from = first[p]
        to = first[p + 1] - 1
        eval 'plot ' . parts
        unset label
        unset arrow
    }
    unset multiplot
}
