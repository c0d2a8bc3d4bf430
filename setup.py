"""Installs the parts that need no ROS. colcon builds from CMakeLists.txt instead."""

from pathlib import Path

from setuptools import find_packages, setup

setup(
    name="sign_turntaking",
    version="0.1.0",
    description="Turn-taking and translation for a robot that converses with someone who signs",
    license="Apache-2.0",
    python_requires=">=3.10,<3.13",
    packages=find_packages(include=["sign_turntaking*", "sign_translation*"]),
    package_data={
        "sign_turntaking": ["models/*/*", "demo/*", "recordings/definitions/*", "evaluation/*.html"]
    },
    install_requires=Path(__file__).with_name("requirements.txt").read_text().splitlines(),
    extras_require={
        "pictures": ["transformers>=4.48"],
        "training": [
            "ijson>=3.2",
            "lightning>=2.4,<3",
            "lxml>=5",
            "requests>=2.31",
            "urllib3>=2",
            "submitit>=1.5",
            "tensorboard>=2.15",
            "transformers>=4.48",
        ],
        "test": [
            "hypothesis",
            "import-linter>=2.5",
            "mypy",
            "psutil",
            "pytest",
            "ruff",
            "scikit-learn",
            "types-PyYAML",
            "types-requests",
        ],
    },
    entry_points={"console_scripts": ["sign-turntaking = sign_turntaking.cli:main"]},
)
