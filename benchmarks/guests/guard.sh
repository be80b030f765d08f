#!/bin/bash
# examples/guard.ts as a classic hook. The arguments are a jq path and a regular expression.
if jq -r "$1" | grep -qE "$2"; then
  echo "Blocked." >&2
  exit 2
fi
