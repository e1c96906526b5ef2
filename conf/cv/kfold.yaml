name: kfold
n_folds: 10 # fewer if a group is small
