"""The built-in plugins: one folder per stage, one module per implementation."""
