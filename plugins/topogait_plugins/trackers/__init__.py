"""Trackers: from masks to one walk for each person and pass."""
