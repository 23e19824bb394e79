# The compare, minheap and view verbs of uscheme-lab, and their tests.
