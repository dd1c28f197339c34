#!/bin/sh
# The compiler's linker: it links the same objects once for each shift-N.ld beside this file.
set -e
for word; do
  [ "$before" = -o ] && output=$word
  before=$word
done
for script in "${0%/*}"/shift-*.ld; do
  "$CONSTLAB_LINKER" "$@" -T "$script"
  cp "$output" "$output.${script##*/}.out"
done
