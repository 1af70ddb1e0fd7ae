"""Reasoning about formulas: transformations, sympy in and out, comparison, and membership of classes."""
