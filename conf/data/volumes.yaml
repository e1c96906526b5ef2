name: volumes
path: null # a table whose `file` column is relative to it
target: null
positive: null # which of two words is 1; null for the later in the alphabet
mask: null # a NIfTI file; null for what is bright in the training volumes
cube_mm: 16
