"""Predict a number and explain each prediction: read, describe, regress, draw."""
