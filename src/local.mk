# The interpreter and its tests.
