defaults:
  - common
  - _self_

task: predict

model: null # the folder of a finished run
trust: [] # further classes that the model may hold, by their full names

# Laid over the `data` of the run that made the model. Any of its keys may be given.
data:
  path: null

tracking:
  experiment: null
