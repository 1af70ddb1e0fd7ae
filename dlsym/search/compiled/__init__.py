"""The inner loops of the search, compiled by numba. Importing any of them loads numba."""
