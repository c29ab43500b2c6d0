"""Segmenters: from camera frames to foreground masks."""
