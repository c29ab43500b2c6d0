"""Watching a file, a camera or a stream, and reporting what happens as it does."""
