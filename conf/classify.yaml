defaults:
  - common
  - data: gaze
  - learner: dual_mode_seek
  - classifier: svm
  - cv: kfold
  - _self_
  - experiment: null

task: classify

# What the words describe, and how fixations are weighed when they are learned.
encoding:
  weights: balanced # each group alike, and each subject in it; `fixation` is Liu et al.'s Eq. 8

# Tried inside one run. A value set under `learner` or `classifier` is used in place of its list.
search:
  views: [position]
  n_words: [50]
  relative_bandwidth: [0.1, 0.2, 0.4] # of the training points' spread
  gamma: [0.015625, 0.125, 1]
  C: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]

permutations: 0 # reruns with shuffled groups, for a p-value
