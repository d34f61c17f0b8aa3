# shellcheck shell=bash
# Getting the programs that the scripts need, as root or not.

cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/q2jump

fail() {
    echo "$*" >&2
    exit 1
}

# need PROGRAM PACKAGE: puts a program on PATH. Without root, its Debian package is unpacked into the cache.
need() {
    command -v "$1" >/dev/null || install_packages "$2" || {
        [ -d "$cache/$2" ] || unpack_packages "$cache/$2" "$2"
        PATH=$PATH:$cache/$2/usr/bin
        export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$cache/$2/usr/lib/$HOSTTYPE-linux-gnu
    }
    command -v "$1" >/dev/null || fail "$1 is missing and could not be fetched: install Debian's $2, or its equivalent."
}

# borrow PROGRAM PACKAGE: like need, but never installs, since that package would start a service.
borrow() {
    command -v "$1" >/dev/null && return
    [ -d "$cache/$2" ] || unpack_packages "$cache/$2" "$2"
    PATH=$PATH:$cache/$2/usr/bin:$cache/$2/usr/sbin
}

may_install() {
    command -v apt-get >/dev/null && { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }
}

# install_packages PACKAGE...: fails if this user may not install any.
install_packages() {
    local as=()
    may_install || return 1
    [ "$(id -u)" = 0 ] || as=(sudo)
    echo "Installing $*" >&2
    "${as[@]}" apt-get -qq update >/dev/null &&
        "${as[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends "$@" >/dev/null
}

# unpack_packages FOLDER PACKAGE...: unpacks packages, and those they need that this machine lacks, without root.
unpack_packages() {
    local folder=$1 work deb apt
    shift
    mkdir -p "$(dirname "$folder")"
    work=$(mktemp -d "$(realpath "$folder").XXXXXX")
    mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
    apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache"
        -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)")
    echo "Fetching Debian's $* into $folder" >&2
    if "${apt[@]}" update && "${apt[@]}" install -y --download-only --no-install-recommends "$@"; then
        for deb in "$work"/cache/archives/*.deb; do dpkg-deb -x "$deb" "$work/root"; done
        mv "$work/root" "$folder"
    fi >&2
    rm -rf "$work"
}
