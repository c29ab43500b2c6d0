"""The frozen values that pass between stages. Axes are always (t, y, x), with y pointing down."""
