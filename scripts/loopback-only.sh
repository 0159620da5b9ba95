#!/bin/sh
# Runs a command in a network namespace that has only loopback.
# act opens a socket to a public address at every start, and coding agents may call their makers.
set -eu
for program in unshare ip; do
  command -v "$program" >/dev/null || { echo "$program is missing. On Debian, install util-linux and iproute2." >&2; exit 2; }
done
[ "$(id -u)" = 0 ] && flags=-n || flags=-rn
exec unshare "$flags" sh -c 'ip link set lo up && exec "$@"' sh "$@"
