"""Turn-taking and translation for a robot that converses with someone who signs.

`pipeline` joins the stages without ROS; `nodes` wraps the same stages for ROS 2.
"""

from pkgutil import extend_path

# The generated `msg` and `srv` packages lie in the build's copy of this package.
__path__ = extend_path(__path__, __name__)
