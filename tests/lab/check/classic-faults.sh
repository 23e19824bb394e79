#!/usr/bin/env bash
# The classic faults.
# shellcheck source=plant.sh
source "${srcdir:?}/tests/lab/check/plant.sh"

plant classic.txt
