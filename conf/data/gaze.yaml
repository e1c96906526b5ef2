path: null # null for the built-in simulated cohort
positive: null # the group that high scores stand for
groups: null # keep these groups alone, as in [ASD,TD_age]
query: null # keep the rows that match, as in "race == 'own'"
background: null # a picture of the stimulus, for the figures
columns: null # the file's own names, as in {stimulus:imagetest}
participants: null # a table of subjects and their groups
eye: null # left or right; null for the left, else the right
region: null # keep the fixations within [left,top,right,bottom]
screen: null # [width,height], to turn fractions of the screen into pixels
