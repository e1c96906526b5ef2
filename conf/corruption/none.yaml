name: none
fraction: 0.2 # of each test sample, once a kind of damage is chosen
