# @package _global_
# Liu et al. (2021), section 5.2, to the letter.
defaults:
  - override /cv: loso

balanced: false
search:
  n_words: [35, 40, 45, 50, 55, 60, 65, 70]
  gamma: [0.015625, 0.03125, 0.0625, 0.125, 0.25, 0.5, 1]
  C: [64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536]
