"""Run benchmarks by name: python tests/benchmarks NAME..."""

import sys
from importlib import import_module

for name in sys.argv[1:]:
    module = import_module(f"bench_{name}")
    for table in ("speed", "accuracy"):
        for row in getattr(module, table, list)():
            print(row, flush=True)
