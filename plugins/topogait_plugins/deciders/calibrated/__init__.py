"""The default decider: `measures` of a claim, weighed by fitted coefficients into a rate."""
