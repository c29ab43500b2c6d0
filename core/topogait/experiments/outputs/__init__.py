"""The files that an experiment writes."""
