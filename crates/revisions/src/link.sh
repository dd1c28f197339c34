#!/bin/sh
# The compiler's linker. It links as asked, and then once more for each shift-N.ld beside this file.
"$CONSTLAB_LINKER" "$@" || exit
for script in "${0%/*}"/shift-*.ld; do
  shifted=$CONSTLAB_EXECUTABLE.${script##*/}.out
  # The last -o wins. A linker that refuses the script leaves the bench with one layout.
  "$CONSTLAB_LINKER" "$@" -T "$script" -o "$shifted" >/dev/null 2>&1 || rm -f "$shifted"
done
