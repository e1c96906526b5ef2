name: noise # scattered covariates get Gaussian noise of 5 sd
fraction: 0.2
