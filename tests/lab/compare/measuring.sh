# shellcheck shell=bash
# What the tests of compare, minheap and view share.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
cp "$builddir/tests/lab/compare/.libs/moody.so" .

# A program whose name and symbols would do harm if anything took them for code.
hostile=$'a <b> `touch x` \'c\' "d" $(touch x) @e \\ {{table}} <\n\xff.scm'
cat >"$hostile" <<'END'
(val </script> '(</script> <!-- <img/src=x/onerror=alert&lpar> "q" `touch`))
(val n 0)
(while (< n 200) (begin (cons n n) (set n (+ n 1))))
END
printf "(val latin '(caf\xe9 caf\xc3\xa9))\n(while (< n 400) (begin (cons n n) (set n (+ n 1))))\n" >>"$hostile"

# With MOOD=wrong, this prints one line too many.
cat >spoilt.scm <<'END'
(val pair (cons 7 7))
(val n 0)
(while (< n 200) (begin (cons n n) (set n (+ n 1))))
(begin (if (= (car pair) 0) (println 'spoilt) 0) n)
END

# One timed run is enough where no time is looked at.
compare() {
    uscheme-lab compare --runs=1 "$@"
}

# has FILE TEXT
has() {
    grep -qF -- "$2" "$1" || fail "$1 lacks $2"
}

# every_row FILE CONDITION: an awk condition on $c["column"] holds for each row, and there is one.
every_row() {
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) c[$i] = i; next }
        !('"$2"') { print; bad = 1 }
        END { exit bad || NR < 2 }' "$1" || fail "not every row of $1 has $2"
}

# column NAME [FILE]: that column of a CSV, on one line.
column() {
    awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) c[$i] = i; next }
        { printf "%s%s", (NR > 2 ? " " : ""), $c[name] }' "${2:--}"
}
