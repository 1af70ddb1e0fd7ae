"""From a sample to a list and the evidence that none is shorter. Nothing here is trusted."""
