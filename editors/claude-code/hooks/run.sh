#!/bin/sh
# Finds icm-lsp for a hook. run.cmd does the same where there is no sh.
#
#   run.sh start   as a session starts: lets the agent call it, or says how to get it
#   run.sh hook    after a write: runs `icm-lsp hook`

here=$(dirname "$0")

# Prints the program's path. An agent that was started from a desktop often has a shorter PATH than a terminal.
find_program() {
  command -v icm-lsp && return
  for program in "$HOME"/.local/bin/icm-lsp "$HOME"/.cargo/bin/icm-lsp; do
    # Git Bash finds icm-lsp.exe by this name too.
    [ -x "$program" ] && printf '%s\n' "$program" && return
  done
  for editor in .vscode .vscode-server .cursor; do
    # shellcheck disable=SC2012 # Only ls sorts by time, and an update leaves the old version behind.
    extension=$(ls -dt "$HOME/$editor"/extensions/icm-lsp.icm-lsp-*/ 2> /dev/null | head -n 1)
    [ -n "$extension" ] && [ -x "${extension}bin/icm-lsp" ] && printf '%s\n' "${extension}bin/icm-lsp" && return
  done
}

program=$(find_program)
if [ -z "$program" ]; then
  # Once is enough: a write outside any workspace runs this too.
  [ "$1" = hook ] || cat "$here/missing.json"
elif [ "$1" = hook ]; then
  exec "$program" hook
elif [ -n "$CLAUDE_ENV_FILE" ] && ! command -v icm-lsp > /dev/null; then
  folder=$(dirname "$program" | sed "s/'/'\\\\''/g")
  printf "export PATH=\"\$PATH\":'%s'\n" "$folder" >> "$CLAUDE_ENV_FILE"
fi
