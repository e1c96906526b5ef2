"""scikit-learn transformers that turn samples into covariates of `group_size` adjacent columns each."""

from xmodes.regression.descriptors.base import Columns, Descriptor
from xmodes.regression.descriptors.faces import Face, LandmarkPatches
from xmodes.regression.descriptors.frames import RegionCovariances
from xmodes.regression.descriptors.volumes import CubeMeans

__all__ = ["Columns", "CubeMeans", "Descriptor", "Face", "LandmarkPatches", "RegionCovariances"]
