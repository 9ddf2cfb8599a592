#!/bin/bash
# Usage: package.sh ARCHIVE HEADER LIBRARY PKG_CONFIG_FILE LICENSE VERSION_HEADER
# Packs the C library with all that a C compiler needs to use it. Equal files give an equal archive.
set -euo pipefail

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
put() { install -D -m 644 "$1" "$staging/isograd/$2"; }

put "$2" include/isograd.h
put "$3" lib/libisograd.so.1
ln -s libisograd.so.1 "$staging/isograd/lib/libisograd.so"
put "$4" lib/pkgconfig/isograd.pc
sed -i "s/@VERSION@/$(grep -oP 'kVersion = "\K[^"]+' "$6")/" "$staging/isograd/lib/pkgconfig/isograd.pc"
put "$5" LICENSE
put /usr/include/dlpack/dlpack.h include/dlpack/dlpack.h
tar --create --directory "$staging" --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner isograd | gzip -n >"$1"
