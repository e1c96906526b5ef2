"""Folds, metrics, bias correction and paired comparison, for both tasks."""
