"""Build the Cython core, and ship conf/ and plugins/ inside the package."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# The two -fno flags let loops with comparisons and square roots vectorise. They change no result.
FLAGS = [] if sys.platform == "win32" else ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math"]
DIRECTIVES = {"boundscheck": False, "wraparound": False, "cdivision": True, "initializedcheck": False}

kernels = [
    Extension(
        f"xmodes.core.{source.stem}",
        [source.as_posix()],
        include_dirs=["xmodes/core"],
        extra_compile_args=FLAGS,
    )
    for source in sorted(Path("xmodes/core").glob("*.pyx"))
]

setup(
    packages=[*find_packages(include=["xmodes", "xmodes.*"]), "xmodes.conf", "xmodes.plugins"],
    package_dir={"xmodes": "xmodes", "xmodes.conf": "conf", "xmodes.plugins": "plugins"},
    ext_modules=cythonize(kernels, language_level=3, compiler_directives=DIRECTIVES),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
