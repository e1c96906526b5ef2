"""What the regressors share. All of it works on standardised arrays."""
