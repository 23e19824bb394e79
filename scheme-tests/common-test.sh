#!/usr/bin/env bash
# The library of the shell tests lets no crash and no idle edit pass, wherever it happens.
# shellcheck source=common.sh
source "${srcdir:?}/scheme-tests/common.sh"

# as_test CODE: runs the code as a test script, in which `crash` prints 1 and dies.
as_test() {
    printf '%s\n' "source '$srcdir/scheme-tests/common.sh'" 'ulimit -c 0' \
        'crash() { sh -c "echo 1; kill -SEGV \$\$"; }' "$1" 'echo end' >test.sh
    bash test.sh
}

# shellcheck disable=SC2016 # the inner script expands these
{
    expect 1 SIGSEGV as_test 'same one "$(crash)" 1'
    expect 1 SIGSEGV as_test 'same one "$(crash | cat)" 1'
    expect 1 SIGSEGV as_test 'count() { crash; echo 2; }; n=$(count)'
    expect 1 SIGSEGV as_test 'cat <(crash)'
    expect 1 'changes nothing' as_test 'echo a >file; : "$(edited file s/a/b/ s/a/c/)"'
    expect 0 end as_test 'echo a >file; edit file s/a/b/ s/b/c/; same edited "$(<file)" c'
    expect 0 end as_test 'same first "$(yes | head -n 1)" y; expect 139 1 crash'
}

# Where GNU's tools or Linux are lacking, a test that needs them is skipped.
mkdir bsd mac
printf '#!/bin/sh\necho "sed: illegal option" >&2; exit 1\n' >bsd/sed
printf '#!/bin/sh\necho Darwin\n' >mac/uname
chmod +x bsd/sed mac/uname
PATH=$scratch/bsd:$PATH expect 77 "^skipped: sed is not GNU's" as_test :
PATH=$scratch/mac:$PATH expect 77 '^skipped: this needs Linux' as_test ': >/dev/full'
PATH=$scratch/mac:$PATH expect 0 '^end$' as_test :
