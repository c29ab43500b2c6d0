"""What the background subtractors share."""
