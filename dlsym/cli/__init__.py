"""The command line: a thin front to `dlsym.api`."""
