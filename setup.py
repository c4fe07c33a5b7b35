"""What pyproject.toml cannot say: the C++ extension, and the folders that make up the package."""

import os
from glob import glob

from pybind11.setup_helpers import ParallelCompile, Pybind11Extension
from setuptools import find_packages, setup

ParallelCompile().install()

setup(
    package_dir={"xomino": "src", "xomino.problems": "problems", "xomino.examples": "examples"},
    packages=["xomino", "xomino.problems", "xomino.examples", *(f"xomino.{name}" for name in find_packages("src"))],
    package_data={
        "xomino": ["py.typed", "*.pyi", "tasks/compare/*.jinja", "service/page/*"],
        "xomino.problems": ["*/*.toml"],
        "xomino.examples": ["*.toml"],
    },
    include_package_data=False,
    ext_modules=[
        Pybind11Extension(
            "xomino._kernels",
            sorted(glob("kernels/*/*.cpp")),
            depends=sorted(glob("kernels/*/*.hpp")),
            include_dirs=["kernels"],
            cxx_std=17,
            extra_compile_args=["-O3", "-Wall", "-Wextra", "-Wno-psabi", *os.environ.get("CXXFLAGS", "").split()],
        )
    ],
)
