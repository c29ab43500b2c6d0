"""Seeded synthetic walkers, for the demo and for tests. Figures from them say little of people."""
