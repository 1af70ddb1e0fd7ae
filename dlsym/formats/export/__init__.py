"""A list in other languages. In each of them, names and labels are escaped and stay text."""
