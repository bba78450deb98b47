# Sourced by every check: strict mode, a scratch folder, and the steps that the checks share.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
unset PYTHONPATH

# SPANWOOD_SCRATCH names a folder to keep, so that a second run builds only what changed.
if [[ -n ${SPANWOOD_SCRATCH:-} ]]; then
  mkdir -p "${scratch:=$SPANWOOD_SCRATCH}"
else
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
fi

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# Makes and enters a virtual environment: enter_environment NAME [PYTHON]
enter_environment() {
  "${2:-python3}" -m venv "$scratch/$1"
  source "$scratch/$1/bin/activate"
}

install() { python -m pip install --quiet "$@"; }

# Prints a list from pyproject.toml, an item to a line: declared project dependencies
declared() {
  python -c '
import functools, sys, tomllib
with open("pyproject.toml", "rb") as file:
    print(*functools.reduce(dict.get, sys.argv[1:], tomllib.load(file)), sep="\n")' "$@"
}

install_build_tools() { install cmake ninja -r <(declared build-system requires); }

# Builds the core, its tests and the example without Python: build_core NAME [CMAKE OPTIONS]
build_core() {
  cmake -S . -B "$scratch/$1" -G Ninja --log-level=WARNING -DSPANWOOD_WERROR=ON "${@:2}"
  cmake --build "$scratch/$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" -- --quiet
}

test_core() { ctest --test-dir "$scratch/$1" --output-on-failure --no-tests=error; }

# Runs the README's first command with the installed package, outside the checkout.
run_main_job() (
  cd "$(mktemp -d "$scratch/job.XXXX")"
  cp "$root/examples/lakes.csv" .
  spanwood cluster lakes.csv -o report.html
  grep -q '</html>' report.html
)
