#!/usr/bin/env bash
# Faults of many more kinds.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"

plant copying.txt sweeping.txt barriers.txt
