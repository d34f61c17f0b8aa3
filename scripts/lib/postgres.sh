# shellcheck shell=bash
# A private PostgreSQL on loopback for the service's tests. Source tools.sh and this file, then:
#
#   postgres_start CACHE_DIR    exports JUMP_TEST_POSTGRES, unless it is set already
#   postgres_stop               ends that server and deletes its data; safe to call twice
#
# Without an installed server, Debian's packages are unpacked into CACHE_DIR, which needs no root.

postgres_start() {
    [ -z "${JUMP_TEST_POSTGRES:-}" ] || return 0
    postgres_bin=$(postgres_find "$1") ||
        { unpack_packages "$1/postgres" postgresql && postgres_bin=$(postgres_find "$1"); } || {
        echo "PostgreSQL is not installed and could not be fetched: install it, or set JUMP_TEST_POSTGRES to a URL." >&2
        return 1
    }
    postgres_data=$(mktemp -d /tmp/q2jump-postgres.XXXXXX)
    local password port tls="-c ssl=on -c ssl_cert_file=$postgres_data/server.pem -c ssl_key_file=$postgres_data/server.key"
    need openssl openssl
    password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
    echo "$password" >"$postgres_data/password"
    # The tests of TLS find the authority by JUMP_TEST_POSTGRES_CA.
    postgres_certify ca
    postgres_certify server -CA "$postgres_data/ca.pem" -CAkey "$postgres_data/ca.key" \
        -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1
    # The server refuses to run as root, and another user may not be able to reach the cache.
    if [[ $postgres_bin != /usr/* ]]; then
        cp -a "$1/postgres" "$postgres_data/programs"
        postgres_bin=$(postgres_find_under "$postgres_data/programs")
    fi
    [ "$(id -u)" != 0 ] || chown -R nobody "$postgres_data"

    postgres_run initdb -D "$postgres_data/data" -U jump -E UTF8 --no-locale --no-sync \
        -A scram-sha-256 --pwfile "$postgres_data/password" >/dev/null || return 1
    for _ in 1 2 3 4 5; do
        port=$((20000 + RANDOM % 7000))
        if postgres_run pg_ctl start -s -w -D "$postgres_data/data" -l "$postgres_data/log" \
            -o "-h 127.0.0.1 -p $port -k '' -c fsync=off -c jit=off $tls"; then
            # For the test of a backup, which runs psql and pg_dump.
            export PATH=$PATH:$postgres_bin
            [[ $postgres_bin == /usr/* ]] ||
                export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$postgres_data/programs/usr/lib/$HOSTTYPE-linux-gnu
            export JUMP_TEST_POSTGRES_CA=$postgres_data/ca.pem
            export JUMP_TEST_POSTGRES="postgres://jump:$password@127.0.0.1:$port/postgres?sslmode=disable"
            return 0
        fi
    done
    echo "PostgreSQL did not start:" >&2
    cat "$postgres_data/log" >&2
    return 1
}

postgres_certify() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$1" \
        -keyout "$postgres_data/$1.key" -out "$postgres_data/$1.pem" "${@:2}" 2>/dev/null
}

postgres_stop() {
    [ -n "${postgres_data:-}" ] || return 0
    [ ! -f "$postgres_data/data/postmaster.pid" ] || postgres_run pg_ctl stop -s -m immediate -D "$postgres_data/data"
    rm -rf "$postgres_data"
    unset postgres_data JUMP_TEST_POSTGRES JUMP_TEST_POSTGRES_CA
}

postgres_find() {
    postgres_find_under "" || postgres_find_under "$1/postgres"
}

postgres_find_under() {
    local initdb
    initdb=$(find "$1/usr/lib/postgresql" -name initdb 2>/dev/null | sort -V | tail -n 1)
    [ -n "$initdb" ] && dirname "$initdb"
}

postgres_run() {
    local as=() libraries
    [ "$(id -u)" != 0 ] || as=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
    libraries="$postgres_data/programs/usr/lib/$(uname -m)-linux-gnu"
    (cd / && LD_LIBRARY_PATH=$libraries "${as[@]}" "$postgres_bin/$1" "${@:2}")
}
