"""Classifiers for `train`. A recipe may also name any of scikit-learn's."""
