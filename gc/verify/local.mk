# The verifier, a part of the heap library.
EXTRA_DIST += gc/verify/snapshot.h
