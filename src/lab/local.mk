# uscheme-lab, and the tests of new, check and heap.
