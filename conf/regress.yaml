defaults:
  - common
  - data: scene
  - regressor: air
  - cv: kfold
  - corruption: none
  - _self_
  - experiment: null

task: regress

# Columns named here are never features.
cv:
  group: null # rows that share this column's value stay together; null for a subject id that repeats
  column: null # take the folds from this column
  time: null # dates or numbers; blocks of time stay together
  block_days: null # null for weeks, or for less if the data has too few

explain: null # the samples to draw, by their names in predictions.csv; null picks four
