"""Vectorisers: from barcodes to a signature."""
