"""Statements about all formulas, written as Python functions and translated into the kernel's programs."""
