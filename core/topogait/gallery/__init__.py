"""Galleries: people's walks in one file, and what is fitted to them."""
