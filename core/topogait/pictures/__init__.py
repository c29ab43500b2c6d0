"""Pictures: plots that take a matplotlib axis, and self-contained pages."""
