"""Where input enters and output leaves: videos, frames, arrays, tables and safe writing."""
