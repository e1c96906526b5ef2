defaults:
  - common
  - data: gaze
  - learner: dual_mode_seek
  - classifier: svm
  - cv: kfold
  - _self_
  - experiment: null

task: classify

# Weigh each group alike, and each subject in it. With false each fixation counts alike (Liu et al., Eq. 8).
balanced: true

# Tried inside one run. A value set under `learner` or `classifier` is used in place of its list.
search:
  views: [position]
  n_words: [50]
  relative_bandwidth: [0.1, 0.2, 0.4] # of the training points' spread
  gamma: [0.015625, 0.125, 1]
  C: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]

average: [] # the searched parameters to average over, in place of choosing a value

permutations: 0 # reruns with shuffled groups, for a p-value
