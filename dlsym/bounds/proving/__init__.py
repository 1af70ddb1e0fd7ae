"""Finding derivations that the kernel's arithmetic accepts. Nothing here is trusted."""
