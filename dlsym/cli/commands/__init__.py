"""One module for each command, holding a function of the same name.

Every module here is loaded for `--help`, so heavy imports belong inside the function.
"""
