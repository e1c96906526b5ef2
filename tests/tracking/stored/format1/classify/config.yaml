seed: 0
n_jobs: null
figures: false
tracking:
  experiment: null
  upload: false
data:
  path: classify.csv
  positive: A
  groups: null
  query: null
  background: null
  columns: null
  participants: null
  eye: null
  region: null
  screen: null
learner:
  name: dual_mode_seek
  n_words: null
  bandwidth: null
classifier:
  name: svm
  gamma: null
  C: null
cv:
  name: kfold
  n_folds: 3
task: classify
balanced: true
search:
  views:
  - position
  n_words:
  - 5
  relative_bandwidth:
  - 0.1
  - 0.2
  - 0.4
  gamma:
  - 1
  C:
  - 1
  - 8
average: []
permutations: 0
