# Sourced by ./run and ./test, which set $root: keeps .venv in step with the pinned requirements.
# It runs under the bash 3.2 of macOS, reports on standard error, and leaves standard input alone.

venv=$root/.venv
python=$venv/bin/python

fail() {
    echo "citewell: $1" >&2
    exit 1
}

find_python() {
    local candidate
    for candidate in python3.11 python3.12 python3.13 python3 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    fail "Python 3.11 or later is missing. Install it, then run this again."
}

make_venv() {
    local base
    { "$python" -m pip --version || "$python" -m ensurepip; } >/dev/null 2>&1 && return
    base=$(find_python) || exit
    echo "Making $venv"
    "$base" -m venv --clear "$venv" ||
        fail "$base could not make $venv. Check that the folder is writable; on Debian, install python3-venv."
}

pip_install() {
    local quiet=--quiet
    [ -t 2 ] && quiet=
    "$python" -m pip install --disable-pip-version-check --no-input $quiet "$@"
}

# On Linux, a plain "torch" is the CUDA build, of several gigabytes. Asking for "+cpu" can never bring
# that: pip's own sources either have such a wheel or refuse at once, and then PyTorch's index has it.
install_cpu_torch() {
    local torch
    [ "$(uname -s)" = Linux ] || return 0
    nvidia-smi -L 2>/dev/null | grep -q '^GPU' && return
    torch=$(grep '^torch==' "$root/requirements.txt")
    "$python" -m pip freeze 2>/dev/null | grep -q -x -E "$torch(\+.*)?" && return
    echo "Installing PyTorch for the CPU"
    pip_install --no-deps "$torch+cpu" 2>/dev/null ||
        pip_install --no-deps --index-url https://download.pytorch.org/whl/cpu "$torch+cpu" ||
        fail "PyTorch's CPU build could not be installed. Check the network, or install $torch in $venv yourself."
}

# The environment keeps a copy of each requirements file that it satisfies, so a start costs one comparison.
is_installed() {
    [ -x "$python" ] && cmp -s "$root/$1" "$venv/$1"
}

install_requirements() {
    is_installed "$1" && return
    (
        # Two first runs at once take turns, where the system has flock.
        if command -v flock >/dev/null; then flock 9 || true; fi
        is_installed "$1" && exit
        make_venv
        install_cpu_torch
        echo "Installing $1; the first time, this takes a few minutes"
        pip_install -r "$root/$1" ||
            fail "The packages of $1 could not be installed. Check the network and the free space, then run this again."
        cp "$root/$1" "$venv/$1"
    ) </dev/null >&2 9<"$root/requirements.txt"
}
