# shellcheck shell=bash
# Cross-building for Windows with MinGW. Source build.sh first.

# build_windows x86_64|i686 dev|release CARGO_ARGUMENT...: like build.
build_windows() {
    local cpu=$1 target=$1-pc-windows-gnu standard_library=()
    shift
    need_toolchain
    command -v "$cpu-w64-mingw32-gcc" >/dev/null || install_packages "gcc-mingw-w64-${cpu/_/-}-win32" ||
        fail "MinGW is not installed: as root, run \"apt-get install gcc-mingw-w64-${cpu/_/-}-win32\"."
    if [ -n "${JUMP_RUST_SRC:-}" ]; then
        local -x RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$JUMP_RUST_SRC
        standard_library=(-Zbuild-std)
        if [ "$cpu" = i686 ]; then
            local -x CARGO_TARGET_I686_PC_WINDOWS_GNU_RUSTFLAGS
            CARGO_TARGET_I686_PC_WINDOWS_GNU_RUSTFLAGS=-L$(startup_objects "$target")
        fi
    elif [ ! -d "$(rustc --print target-libdir --target "$target")" ] && ! rustup target add "$target"; then
        fail "Rust's $target target cannot be added: set JUMP_RUST_SRC to the library folder of its source to build it."
    fi
    JUMP_BUILD_DIR='' build "$@" --target "$target" "${standard_library[@]}"
    # shellcheck disable=SC2034
    built=$(target_dir)/$target/${1/dev/debug}
}

# startup_objects TARGET: prints a folder with the two objects that 32-bit programs link, which -Zbuild-std leaves out.
startup_objects() {
    local folder name
    folder=$(target_dir)/$1/startup
    mkdir -p "$folder"
    for name in rsbegin rsend; do
        rustc --target "$1" --emit=obj -o "$folder/$name.o" "$JUMP_RUST_SRC/rtstartup/$name.rs" || return
    done
    echo "$folder"
}
