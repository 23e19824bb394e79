# The heap library and its tests.
