"""The built-in backend: `pairing` is the algorithm, and the two reductions shrink its input."""
