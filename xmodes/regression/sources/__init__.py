"""Where samples come from: one class for each option of the `data` group."""

from xmodes.regression.sources.base import Panel, Samples, Source
from xmodes.regression.sources.faces import Faces
from xmodes.regression.sources.files import ImageSource
from xmodes.regression.sources.scene import Scene
from xmodes.regression.sources.table import Table
from xmodes.regression.sources.volumes import Volumes
from xmodes.regression.sources.webcam import Webcam

__all__ = ["SOURCES", "ImageSource", "Panel", "Samples", "Source", "Volumes"]

SOURCES: dict[str, type[Source]] = {source.name: source for source in (Scene, Table, Webcam, Faces, Volumes)}
