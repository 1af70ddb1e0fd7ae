"""Immutable values, their meaning and their plain text."""
