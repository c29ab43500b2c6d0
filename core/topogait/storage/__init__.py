"""The SQLite file behind a gallery or a model. All SQL is in this folder."""
