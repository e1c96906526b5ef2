"""The command line. Only this package knows Hydra."""

import gc

# Imports make a million objects and no garbage, and collecting often would take a fifth of their time.
# It is set here so that it holds in a launcher's workers too.
gc.set_threshold(100_000)
