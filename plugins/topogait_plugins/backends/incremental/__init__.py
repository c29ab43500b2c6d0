"""The built-in backend: `pairing` is the algorithm, and `reduction` shrinks its input."""
