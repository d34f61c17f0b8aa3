# shellcheck shell=bash disable=SC2154
# Filling a jump folder's bin/, which is all that the launcher needs. Source build.sh first.

# place MODE SOURCE TARGET: by a rename, so that a running server keeps the file that it has open.
place() {
    cmp -s "$2" "$3" && return
    install -D -m "$1" "$2" "$3.$$"
    mv -f "$3.$$" "$3"
}

# fill_bin JUMP_FOLDER PROGRAM...: builds the game and these programs, and puts them there with what clients download.
fill_bin() {
    local jump=$1 name packages=()
    shift
    for name; do packages+=(-p "$name"); done
    build "${JUMP_PROFILE:-release}" -p q2jump -p jump-course "${packages[@]}"
    for name in libq2jump.so "$@"; do place 755 "$built/$name" "$jump/bin/$name"; done
    for name in server engine; do place 755 "$checkout/scripts/$name" "$jump/bin/$name"; done
    place 644 "$checkout/scripts/files/server.example.cfg" "$jump/server.example.cfg"
    "$built/jump-assets" "$jump/bin/assets" >/dev/null
}
