# The interpreter and its tests.
EXTRA_DIST += src/embed.sh
