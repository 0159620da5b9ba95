#!/bin/sh
set -e

# Started by a person or an agent: go through the cycles, one of which starts this script again.
[ -n "$VERIFY_CYCLES_RUNNING" ] || exec verify-cycles run

sh tests/run.sh
