seed: 0
n_jobs: null
figures: false
tracking:
  experiment: null
  upload: false
data:
  name: table
  path: regress.csv
  target: y
  positive: null
  id: sample
  drop: []
  keep: []
regressor:
  name: air
  estimate: kernel
  weights: dynamic
  unbiased: false
  bandwidth: null
  group_size: 1
cv:
  name: kfold
  n_folds: 3
  group: null
  column: null
  time: null
  block_days: null
corruption:
  name: none
  fraction: 0.2
task: regress
explain: null
