# @package _global_
# Words for movement as well as position, pooled over each subject's trials.
defaults:
  - override /classifier: logistic

search:
  views: [position+count, position+motion+count, position+motion+sequence+count]
  C: [10]
average: [n_words, relative_bandwidth, bandwidth]
