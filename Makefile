# Development without a ROS install: everything lives in .venv.
PYTHON ?= python3
VENV := $(CURDIR)/.venv
BIN := $(VENV)/bin

.PHONY: demo test setup clean

demo: setup
	"$(BIN)/sign-turntaking" demo --live

test: setup
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/pytest"

setup: .venv/built

.venv/installed: setup.py requirements.txt requirements-ros-wheels.txt constraints.txt
	$(PYTHON) -m venv .venv
	@echo "Installing the libraries, which takes a few minutes."
	"$(BIN)/pip" install -q -c constraints.txt -r requirements-ros-wheels.txt -e '.[training,test]'
	touch $@

# The checkout comes first on Python's path and the build second, which adds the messages. The
# wheels look for libraries in .venv/lib.
.venv/built: .venv/installed CMakeLists.txt package.xml $(wildcard msg/* srv/* launch/*.py config/*)
	rm -rf .venv/ros
	VIRTUAL_ENV="$(VENV)" PATH="$(BIN):$$PATH" AMENT_PREFIX_PATH="$(VENV)" \
		CMAKE_PREFIX_PATH="$(VENV)" colcon --log-base .venv/ros/log build --paths . \
		--merge-install --build-base .venv/ros/build --install-base .venv/ros/install
	ln -sf "$(VENV)"/ros/install/lib/*.so .venv/lib/
	cd .venv/lib/python3.*/site-packages && \
		printf '%s\n' "$(CURDIR)" "$(VENV)"/ros/install/lib/python3.*/site-packages > checkout.pth
	touch $@

clean:
	rm -rf .venv
