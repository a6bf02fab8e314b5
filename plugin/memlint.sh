#!/bin/sh
# Runs the memlint of this plugin's version, and first installs it under DATA if it is missing.
#
#   memlint.sh DATA start          answer a SessionStart event
#   memlint.sh DATA event          answer any other hook event
#   memlint.sh DATA run ARGUMENT…  run a memlint command
set -u

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
version=$(sed -n 's/^VERSION = "\(.*\)".*/\1/p' "$root/memlint/model/version.py")
data=${1:?no DATA folder}
mode=$2
shift 2
own=$data/memlint-$version

is_right() {
  [ "$("$1" --version 2>/dev/null </dev/null)" = "memlint $version" ]
}

# Sets `memlint` to the plugin's install, or else to the user's. Another program has that name too.
find_memlint() {
  memlint=$own/bin/memlint
  if [ -L "$memlint" ]; then
    # An upgrade of Python can break it, so it is tried once a conversation.
    if [ -x "$memlint" ] && { [ "$mode" != start ] || is_right "$memlint"; }; then return; fi
    rm -f "$memlint"
  fi
  memlint=$(command -v memlint) || return 1
  # Asking for the version costs as much as a check, so the answer is kept until the file changes.
  if [ "$mode" != start ] && [ "$memlint" -ef "$own/found" ] && [ "$own/asked" -nt "$memlint" ]; then return; fi
  is_right "$memlint" || return
  { mkdir -p "$own" && ln -sf "$memlint" "$own/found" && touch "$own/asked"; } 2>/dev/null || true
}

find_python() {
  for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null </dev/null; then return; fi
  done
  return 1
}

# Builds from the plugin's own files, never by name: the `memlint` on PyPI is another project.
build() {
  mkdir "$1/source" &&
    (cd "$root" && cp -R pyproject.toml README.md memlint grammar registries "$1/source") &&
    "$python" -I -m venv "$1/venv" &&
    "$1/venv/bin/python" -I -m pip install --disable-pip-version-check --no-input --retries 1 "$1/source" &&
    is_right "$1/venv/bin/memlint"
}

# Sets `memlint`, or else `problem`. Each install has a folder of its own, so that two at once do no harm.
install() {
  memlint=$own/bin/memlint
  problem="$data cannot be written"
  mkdir -p "$own/bin" 2>/dev/null && touch "$own/tried" 2>/dev/null || return
  problem="it needs Python 3.11 or later, and none is on PATH"
  find_python || return
  problem="its installation failed, and $own/install.log says why"
  folder=$(mktemp -d "$own/install.XXXXXX") || return
  trap 'rm -rf "$folder"; exit 1' HUP INT TERM
  build "$folder" >"$own/install.log" 2>&1 </dev/null && ln -s "$folder/venv/bin/memlint" "$memlint" 2>/dev/null ||
    rm -rf "$folder"
  trap - HUP INT TERM
  rm -rf "$folder/source"
  [ -x "$memlint" ] || return
  # A conversation that is still open may use an earlier version.
  find "$data" -mindepth 1 -maxdepth 1 -name 'memlint-*' -mtime +14 -exec rm -rf {} + 2>/dev/null || true
}

if ! find_memlint; then
  # The user has been told, and the next conversation tries again.
  if [ "$mode" = event ] && [ -e "$own/tried" ]; then exit 0; fi
  if ! install; then
    message="memlint is not checking the memory: $problem. Start a new conversation once that is fixed, or"
    message="$message install memlint yourself with \`pipx install $root\` or \`uv tool install $root\`."
    if [ "$mode" = run ]; then
      printf 'error: %s\n' "$message" >&2
      exit 2
    fi
    printf '{"systemMessage":"%s"}\n' "$(printf %s "$message" | tr '[:cntrl:]' ' ' | sed 's/[\\"]/\\&/g')"
    exit 0
  fi
  rm -f "$own/tried"
fi

if [ "$mode" = run ]; then exec "$memlint" "$@"; fi
# This makes `memlint` work in the agent's shell, as the hook's advice assumes.
if [ "$mode" = start ] && [ "$memlint" = "$own/bin/memlint" ] && [ -n "${CLAUDE_ENV_FILE:-}" ]; then
  printf "export PATH='%s':\"\$PATH\"\n" "$(printf %s "$own/bin" | sed "s/'/'\\\\''/g")" >>"$CLAUDE_ENV_FILE"
fi
exec "$memlint" hook claude-code
