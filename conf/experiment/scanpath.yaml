# @package _global_
# Words for movement as well as position, pooled over each subject's trials.
defaults:
  - override /classifier: logistic

search:
  views: [position+sequence+count, position+motion+turn+count]
  C: [20]
average: [n_words, relative_bandwidth, bandwidth]
