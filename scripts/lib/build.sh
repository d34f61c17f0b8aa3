# shellcheck shell=bash
# Building the checkout. JUMP_BUILD_DIR names a folder of finished programs to use instead.

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=scripts/lib/tools.sh
. "$checkout/scripts/lib/tools.sh"

need_toolchain() {
    command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-${HOME:-}/.cargo}/bin
    command -v cargo >/dev/null || fail "Rust is not installed: get it from https://rustup.rs."
    command -v cc >/dev/null || install_packages gcc libc6-dev ||
        fail "No C compiler is installed, and SQLite needs one: as root, run \"apt-get install gcc libc6-dev\"."
}

need_linters() {
    need_toolchain
    cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
    cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
}

# target_dir: prints Cargo's target folder.
target_dir() {
    (cd "$checkout" && cargo metadata --format-version 1 --no-deps) | sed 's/.*"target_directory":"\([^"]*\)".*/\1/'
}

# build dev|quick|release CARGO_ARGUMENT...: builds, and sets $built to the folder that holds the result.
build() {
    built=${JUMP_BUILD_DIR:-}
    [ -z "$built" ] || return 0
    need_toolchain
    (cd "$checkout" && cargo build --profile "$@") || fail "The build failed: see the compiler's message above."
    built=$(target_dir)/${1/dev/debug}
}
