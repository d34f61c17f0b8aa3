# shellcheck shell=bash
# The website's scripts: their linter, their types and their tests. Only this needs Node.

# check_javascript FOLDER: installs the tools that the folder's package.json names, and runs them.
check_javascript() {
    # Debian's Node finds parts of itself under /usr, so it cannot be unpacked into the cache.
    command -v npm >/dev/null || install_packages nodejs npm ||
        fail "The website's scripts are checked with Node 18.18 or later: install Debian's nodejs and npm, or their equivalents."
    (cd "$1" && npm install --ignore-scripts --no-audit --no-fund --loglevel=error && npm test --silent)
}
