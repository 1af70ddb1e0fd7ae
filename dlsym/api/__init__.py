"""The public functions: each reads its input, searches, has the kernel check, and returns a result."""
