name: scene # simulated frames with occluders, whose right explanation is known
n_samples: 300
seed: 0
# Here so that a file given without data=table gets a clear message.
path: null
target: temperature
