"""Compiled kernels behind typed wrappers: arrays in, arrays out."""

from xmodes.core.clusters import kmeans, merge_within, nearest_centre
from xmodes.core.confidence import conditional_density
from xmodes.core.density import mean_shift_step, seek_modes, signed_kde
from xmodes.core.distances import kernel_means, weighted_distances
from xmodes.core.ratio import seek_ratio_modes
from xmodes.core.regions import region_masses
from xmodes.core.svm import rbf_sums, svm_path
from xmodes.core.threads import limit_threads

__all__ = [
    "conditional_density",
    "kernel_means",
    "kmeans",
    "limit_threads",
    "mean_shift_step",
    "merge_within",
    "nearest_centre",
    "rbf_sums",
    "region_masses",
    "seek_modes",
    "seek_ratio_modes",
    "signed_kde",
    "svm_path",
    "weighted_distances",
]
