"""Where input enters: videos, folders of frames, arrays and tables."""
