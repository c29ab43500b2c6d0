"""From an input to signatures."""
