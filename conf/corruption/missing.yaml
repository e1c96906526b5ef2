name: missing # scattered covariates are blanked
fraction: 0.2
