#!/usr/bin/env bash
# Faults in what the homework grades, in collectors of several designs.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"

# Under a sanitizer, check does not look for leaks or try large ceilings.
if [[ -n ${SANITIZED-} ]]; then
    plant homework.txt
else
    plant homework.txt costs.txt
fi
