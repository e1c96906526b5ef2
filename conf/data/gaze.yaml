path: null # null for the built-in simulated cohort
positive: null # the group that high scores stand for
groups: null # keep these groups alone, as in [ASD,TD_age]
query: null # keep the rows that match, as in "race == 'own'"
background: null # a picture of the stimulus, for the figures
