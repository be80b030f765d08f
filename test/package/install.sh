#!/bin/bash
# Usage: install.sh FOLDER
# Installs this checkout as users do, into FOLDER/tarball and FOLDER/git, for installed.test.ts. It needs the registry.
# FOLDER must be empty and outside the checkout, so that nothing is found in the checkout's node_modules.
set -euo pipefail
folder=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."

npm pack --silent --pack-destination "$folder" >/dev/null
mv "$folder"/barbless-*.tgz "$folder/barbless.tgz"

# A repository of the files as they are now, committed or not.
git init --quiet "$folder/repository"
in_repository() { git --git-dir "$folder/repository/.git" --work-tree . -c user.name=test -c user.email=test@localhost "$@"; }
in_repository add --all
in_repository commit --quiet --no-gpg-sign --message "The checkout"

# Usage: install NAME SOURCE
install() {
  mkdir "$folder/$1"
  echo '{ "private": true }' >"$folder/$1/package.json"
  (cd "$folder/$1" && npm install --loglevel error "$2")
  du -sk "$folder/$1/node_modules" | awk -v name="$1" '{ printf "Installed size, %s: %.1f MB\n", name, $1 * 1024 / 1e6 }'
}
install tarball "$folder/barbless.tgz"
install git "git+file://$folder/repository"
