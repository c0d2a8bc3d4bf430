"""Installs the parts that need no ROS. colcon builds from CMakeLists.txt instead."""

import subprocess
import sys
from pathlib import Path

from setuptools import Command, find_packages, setup
from setuptools.command.build import build

FETCHED = {
    "mediapipe": Path("sign_turntaking/perception/tracking/mediapipe_files"),
    "bokeh": Path("sign_turntaking/evaluation/report/bokeh_files"),
}


class FetchNetworks(Command):
    """Puts MediaPipe's networks and Bokeh's scripts into the wheel, or an editable checkout.

    It is a step of its own because an editable install ignores the errors of a custom `build_py`.
    """

    editable_mode = False

    def initialize_options(self) -> None:
        self.build_lib = None

    def finalize_options(self) -> None:
        self.set_undefined_options("build_py", ("build_lib", "build_lib"))

    def run(self) -> None:
        for source, place in FETCHED.items():
            folder = place if self.editable_mode else self.build_lib / place
            command = [sys.executable, "fetch_networks.py", source, folder]
            if subprocess.run(command, check=False).returncode:
                sys.exit(1)  # the script has said why

    def get_output_mapping(self) -> dict[str, str]:
        """The files that a strict editable install links to."""
        files = (file for place in FETCHED.values() for file in place.glob("*"))
        return {str(self.build_lib / file): str(file) for file in files}


class Build(build):
    sub_commands = (*build.sub_commands, ("fetch_networks", None))


def requirements() -> list[str]:
    lines = Path(__file__).with_name("requirements.txt").read_text().splitlines()
    return [line for line in lines if not line.startswith(("#", "-"))]


setup(
    name="sign_turntaking",
    version="0.3.0",
    description="Turn-taking and translation for a robot that converses with someone who signs",
    # The code is Apache-2.0. The rest are the terms of the bundled models; see docs/models.md.
    license="Apache-2.0 AND CC-BY-4.0 AND CC0-1.0 AND MIT "
    "AND C-UDA-1.0 AND CC-BY-NC-4.0 AND CC-BY-NC-SA-4.0",
    python_requires=">=3.10",
    packages=find_packages(include=["sign_turntaking*", "sign_translation*"]),
    package_data={
        "sign_turntaking": [
            "models/*/*",
            "demo/*",
            "recordings/definitions/*",
            "evaluation/report/page/*",
            "screen/page/*",
            "screen/languages/*",
        ],
        "sign_translation": ["common/*.json"],
    },
    install_requires=requirements(),
    extras_require={
        "baseline": ['mediapipe>=0.10.18,<=0.10.21; python_version < "3.13"'],
        "pictures": ["transformers>=4.48"],
        "training": [
            "ijson>=3.2",
            "lightning>=2.4,<3",
            "lxml>=5",
            "openai>=2",
            # Later releases need NumPy 2, which MediaPipe and ROS 2 Jazzy do not have.
            "pyarrow>=15,<22",
            "requests>=2.31",
            "urllib3>=2",
            "scipy>=1.8",
            "submitit>=1.5",
            "tensorboard>=2.15",
            "transformers>=4.48",
        ],
        "test": [
            "hypothesis",
            "import-linter>=2.5",
            "mypy",
            "playwright",
            "psutil",
            "py_trees",
            "pytest",
            "pytest-timeout",
            "pytest-xdist>=3.8",
            "ruff",
            "scikit-learn",
            "threadpoolctl",
            "types-PyYAML",
            "types-requests",
        ],
    },
    cmdclass={"build": Build, "fetch_networks": FetchNetworks},
    entry_points={"console_scripts": ["sign-turntaking = sign_turntaking.cli:main"]},
)
