"""Tell two groups of viewers apart: read, encode, classify, draw."""
