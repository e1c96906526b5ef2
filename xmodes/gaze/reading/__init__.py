"""Read fixations from trackers' exports and from any other table."""

from xmodes.gaze.reading.reader import read_fixations, tidy
from xmodes.gaze.reading.summary import describe

__all__ = ["describe", "read_fixations", "tidy"]
