#!/usr/bin/env bash
# A class as Canvas or Moodle sends it, and the archives inside. Each source is a compile error that
# says which file it was, so this is quick.
# shellcheck source=../../../scheme-tests/common.sh
source "${srcdir:?}/scheme-tests/common.sh"
needs python3 tar
[[ ${with_libarchive:?} != no ]] || skip 'the lab was built without libarchive'
export TMPDIR=$scratch/tmp
mkdir tmp canvas moodle plain

# source_in FILE WORD
source_in() {
    mkdir -p "$(dirname "$1")"
    echo "#error $2" >"$1"
}

# zip_up ARCHIVE NAME=FILE ...
zip_up() {
    python3 -c 'import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    for name, path in (word.split("=") for word in sys.argv[2:]):
        archive.writestr(name, open(path, "rb").read())' "$@"
}

# grade KINDS CLASS ROWS: leaves the gradebook in book.csv.
grade() {
    expect 1 . uscheme-lab grade --homework="$1" --class="$2" --gradebook=book.csv --feedback=notes
    same "rows for $2" "$(($(wc -l <book.csv) - 1))" "$3"
}

row() {
    expect 0 . grep -E -- "^$1" book.csv
}

source_in work/copy.c packed

# Canvas
echo '#include "mine.h"' >canvas/doejane_11_901_copy-2.c
source_in canvas/doejane_11_902_mine-1.h header
printf '#include "mine.h"\r\n' >canvas/doejane_11_900_copy.c
zip_up canvas/doejane_11_899_all.zip copy.c=canvas/doejane_11_901_copy-2.c
echo '#include "part-2.h"' >canvas/doejane_11_903_ms.c
source_in canvas/doejane_11_904_part-2.h numbered
echo '(val x 1)' >canvas/doejane_11_905_tests-1
source_in canvas/doejane_LATE_12_906_hw_5_1_copy.c namesake
source_in canvas/de_la_cruz_13_907_copy.c first
source_in canvas/de_la_cruz_13_908_copy-1.c second
tar -czf canvas/roe_14_909_work.tar-1.gz work
tar -cf canvas.tar canvas
for class in canvas canvas.tar; do
    grade copy,ms $class 4
    row 'student,id,copy,ms,total,note$'
    row 'doejane,11,0,0,0,"copy: compile error: (#error )?header; ms: .*numbered"$'
    row 'doejane,12,0,0,0,"late; copy: .*namesake'
    row 'de_la_cruz,13,,,,"copy: not graded: two candidates.*: copy \(2\).c and copy.c'
    row 'roe,14,0,,,"copy: .*packed; ms: not graded: there is no ms.c, only work.tar.gz/work/copy.c"'
    expect 0 'holds no unit test' cat 'notes/doejane 11.txt'
    expect 0 'check --homework=copy work/copy.c$' cat notes/roe.txt
done

# Moodle
zip_up inner.zip hw/gc.c=work/copy.c __MACOSX/hw/copy.c=canvas.tar
zip_up moodle.zip "José Núñez_21_assignsubmission_file_/hw.zip=inner.zip" \
    "José Núñez_21_assignsubmission_onlinetext_/onlinetext.html=work/copy.c" \
    "Ann_Lee_22_assignsubmission_file/copy.c=work/copy.c" \
    "Ann_Lee_22_assignsubmission_file/hw.zip=inner.zip" \
    "Nobody_24_assignsubmission_file/=/dev/null" \
    "Flat File_23_assignsubmission_file_copy.c=work/copy.c"
LC_ALL=C grade copy moodle.zip 4
row 'Nobody,24,,,.*there is no copy.c$'
for student in 'José Núñez,21' Ann_Lee,22 'Flat File,23'; do
    row "$student,0,0,copy: .*packed$"
done

# Otherwise each entry is a student. An archive gets nothing out of the scratch folder.
cp -r work plain/twice
cp inner.zip plain/twice.zip
cp work/copy.c plain/lone.c
zip_up plain/climber.zip "../../../copy.c=work/copy.c"
zip_up plain/absolute.zip "$scratch/copy.c=work/copy.c"
mkdir linked
ln -s "$scratch/work/copy.c" linked/copy.c
tar -cf plain/linker.tar linked
truncate -s 300M huge
tar -cSf plain/swollen.tar huge work
zip_up two.zip a.zip=inner.zip
zip_up plain/three.zip a.zip=two.zip
zip_up plain/four.zip a.zip=plain/three.zip
head -c 100 inner.zip >plain/cut.zip
grade copy plain 9
for student in twice lone absolute three; do
    row "$student,,0,0,copy: .*packed$"
done
row "climber,,,,.*cannot read climber.zip: .*'\.\.'"
row 'linker,,,,.*there is no copy.c$'
row 'swollen,,,,.*limit of 256 MiB'
row 'four,,,,.*cannot read four.zip/a.zip/a.zip/a.zip: .* 3 deep'
row 'cut,,,,.*cannot read cut.zip'
[[ ! -e copy.c ]] || fail 'an archive wrote outside the scratch folder'
same 'what is left in TMPDIR' "$(ls -A tmp)" ''

expect 2 'cannot read plain/cut.zip' uscheme-lab grade --homework=copy --class=plain/cut.zip
expect 2 'cannot read absent' uscheme-lab grade --homework=copy --class=absent
expect 2 'a --class that holds some' uscheme-lab grade --homework=copy --class=moodle
expect 2 'would overwrite' uscheme-lab grade --homework=copy --class=moodle.zip --gradebook=moodle.zip
