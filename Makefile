# Development without a ROS install: everything lives in .venv.
PYTHON ?= python3
VENV := $(CURDIR)/.venv
BIN := $(VENV)/bin
INSTALL := "$(BIN)/pip" install -q -c constraints.txt
CPU_TORCH := $(shell grep '^torch==' constraints.txt)+cpu
CPU_TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: demo test setup clean

demo: .venv/built
	"$(BIN)/sign-turntaking" demo --live

test: setup
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/python" -m compileall -q sign_translation sign_turntaking training
	"$(BIN)/pytest" -n 2

setup: .venv/built .venv/extras

# PyPI's torch brings several GB of CUDA. Without a GPU, the CPU build is sought in pip's own
# sources and then in PyTorch's index.
.venv/torch: constraints.txt
	$(PYTHON) -m venv .venv
	@echo "Installing the libraries, which takes a few minutes."
	@nvidia-smi -L > /dev/null 2>&1 \
		|| $(INSTALL) --no-deps $(CPU_TORCH) 2> /dev/null \
		|| $(INSTALL) --no-deps $(CPU_TORCH) --retries 1 --index-url $(CPU_TORCH_INDEX) 2> /dev/null \
		|| echo "No CPU build of torch is within reach, so the larger default build is used."
	touch $@

.venv/installed: .venv/torch setup.py requirements.txt requirements-ros-wheels.txt \
		sign_turntaking/perception/tracking/network_files.py \
		sign_turntaking/evaluation/report/bokeh_scripts.py
	$(INSTALL) -r requirements-ros-wheels.txt -e .
	touch $@

.venv/extras: .venv/installed
	$(INSTALL) -e '.[training,test,baseline]'
	touch $@

# The checkout comes first on Python's path and the build second, which adds the messages. The
# wheels look for libraries in .venv/lib.
.venv/built: .venv/installed CMakeLists.txt package.xml $(wildcard action/* msg/* srv/* launch/*.py config/* examples/*.py)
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
