name: faces
path: null # a table whose `file` column is relative to it
target: null
positive: null # which of two words is 1; null for the later in the alphabet
landmarks: null # a table of file, x0, y0, x1, y1, ...; null for .pts or .tem files beside the images
patch: 0.2 # of the face's radius
lattice: 14 # rows and columns of points, if there are no landmarks
