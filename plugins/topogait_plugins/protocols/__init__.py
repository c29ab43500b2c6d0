"""Experimental protocols: which walks are learned from, and which are tested."""
