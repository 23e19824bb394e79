# Scheme programs with expected output, the sorting tests, and the benchmarks.
