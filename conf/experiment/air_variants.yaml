# @package _global_
# A sweep over the variants of Kim et al.'s Table 1, and Eq. 6 in place of Eq. 4.
defaults:
  - override /regressor: air

variant: kernel_dynamic
variants:
  mean_global: {estimate: mean, weights: global, unbiased: false}
  mean_dynamic: {estimate: mean, weights: dynamic, unbiased: false}
  kernel_global: {estimate: kernel, weights: global, unbiased: false}
  kernel_dynamic: {estimate: kernel, weights: dynamic, unbiased: false}
  kernel_global_unbiased: {estimate: kernel, weights: global, unbiased: true}
  kernel_dynamic_unbiased: {estimate: kernel, weights: dynamic, unbiased: true}

regressor:
  estimate: ${variants.${variant}.estimate}
  weights: ${variants.${variant}.weights}
  unbiased: ${variants.${variant}.unbiased}

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      variant: mean_global,mean_dynamic,kernel_global,kernel_dynamic,kernel_global_unbiased,kernel_dynamic_unbiased
