"""Experiments: a data set, a protocol and a pipeline in, and a table out."""
