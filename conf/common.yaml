seed: 0
n_jobs: null # threads; null for all cores
