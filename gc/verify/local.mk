# The verifier, a part of the heap library.
