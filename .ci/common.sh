# What the scripts in this folder share. They run from the project's root.
unset PYTHONDONTWRITEBYTECODE # the tests start hundreds of processes, which would each compile the package
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

need() { # pairs of PROGRAM:DEBIAN-PACKAGE
  local pair missing=() as_root
  for pair; do command -v "${pair%%:*}" >/dev/null || missing+=("${pair##*:}"); done
  ((${#missing[@]})) || return 0
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

install_with() { # a Python, and the arguments of pip
  "$1" -m pip install --quiet --disable-pip-version-check --root-user-action=ignore "${@:2}"
}

build_wheel() { # From the sdist, so that a file missing from either shows. It prints the wheel's path.
  {
    mkdir "$scratch/source" &&
      tar -c --exclude=build --exclude=dist --exclude='*.egg-info' --exclude='*.so' -- * | tar -x -C "$scratch/source" &&
      python3 -m venv "$scratch/builder" &&
      install_with "$scratch/builder/bin/python" --no-compile build &&
      "$scratch/builder/bin/python" -m build --quiet --outdir "$scratch/wheel" "$scratch/source"
  } >&2 && ls "$scratch"/wheel/*.whl
}

python_in() { # folder, version, conda's name of the platform, and more packages
  command -v micromamba >/dev/null || { echo "This needs micromamba on the PATH." >&2 && exit 1; }
  micromamba create --quiet --yes --prefix "$1" --platform "$3" --channel conda-forge "python=$2" "${@:4}"
}

requirements() { # The package's own, and those of the extras that are named.
  python3 -c '
import sys, tomllib
project = tomllib.load(open("pyproject.toml", "rb"))["project"]
print(*project["dependencies"], *(each for extra in sys.argv[1:] for each in project["optional-dependencies"][extra]), sep="\n")' "$@"
}

oldest_requirements() { requirements | sed 's/>=/==/'; }

pythons() { grep -oP 'Python :: \K3\.\d+' pyproject.toml; } # the versions that we claim
