name: swap # a run of covariates is taken from a training sample
fraction: 0.2
