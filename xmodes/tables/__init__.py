"""Read tables as people and spreadsheets save them."""

from xmodes.tables.dates import times
from xmodes.tables.names import column, fold, labels
from xmodes.tables.numerals import numbers
from xmodes.tables.table import read_table

__all__ = ["column", "fold", "labels", "numbers", "read_table", "times"]
