name: occlude # a run of covariates is set 5 sd off the mean; an image gets a painted block
fraction: 0.2
