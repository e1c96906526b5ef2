name: table
path: null
target: null # a column of numbers, or of two words
positive: null # which of two words is 1; null for the later in the alphabet
id: null # a column that names the samples; null for their row numbers
drop: [] # columns that are no features
keep: [] # true features that look like an id or a copy of the target
