"""Groupers: from one mask to the people in it."""
