name: nested # choose the grid point by cross-validation inside each fold
n_folds: 10
inner_folds: 5
