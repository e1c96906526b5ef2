name: webcam
path: null # a table whose `file` column is relative to it
target: null
positive: null # which of two words is 1; null for the later in the alphabet
time: null # the column of dates; null for one named time, date or the like; false for none
seasonal: true # with dates, predict a seasonal and a daily part apart
patch: 15 # pixels
means: true # add each patch's mean colour to its covariances
correlations: true # give covariances as log variances and correlations; false for the paper's
