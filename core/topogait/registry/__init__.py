"""Which plugins there are, and what each one takes."""
