#!/usr/bin/env bash
# Usage: dist.sh VERSION OUT ARCH...
# Writes a .tar.gz and a .deb for each architecture. They need neither Go nor a compiler.
set -euo pipefail
version=$1
mkdir -p "$2"
out=$(realpath "$2")
shift 2
cd "$(dirname "$0")/.."
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0 HOLDUP_TOOLS=${HOLDUP_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/holdup-tools}
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct)}

# What is the same for all architectures.
common=$work/common
mkdir -p "$common"/share/{man/man1,doc/holdup,bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d} "$common/include"
go build -trimpath -tags man -ldflags "-X main.version=$version" -o "$work/holdup" ./cmd/holdup
"$work/holdup" man "$common/share/man/man1"
gzip -9n "$common"/share/man/man1/*
"$work/holdup" completion bash >"$common/share/bash-completion/completions/holdup"
"$work/holdup" completion zsh >"$common/share/zsh/vendor-completions/_holdup"
"$work/holdup" completion fish >"$common/share/fish/vendor_completions.d/holdup.fish"
cp -r README.md CHANGELOG.md docs examples "$common/share/doc/holdup"
rm "$common"/share/doc/holdup/examples/*.go
cp include/holdup.h include/fortran/holdup.f90 "$common/include"

build_probe() {
  local compiler=("$PWD/packaging/old-glibc-cc.sh" "$1") cache=$work/cache-$1
  "${compiler[@]}" --version >/dev/null
  ln -sf "${compiler[0]}" "$work/cc" # HOLDUP_CC cannot hold a space.
  XDG_CACHE_HOME=$cache HOLDUP_CC="$work/cc $1" "$work/holdup" prepare >/dev/null
  for library in libholdup.so libholdup-memory.so; do
    install -D -m 644 "$cache"/holdup/*/$library "$2/$library"
    newest=$(readelf --dyn-syms --wide "$2/$library" | grep -oP ' UND .*@GLIBC_\K[0-9.]+' | cat - <(echo 2.17) | sort -V | tail -n 1)
    [[ $newest == 2.17 ]] || { echo "$library for $1 needs glibc $newest" >&2 && exit 1; }
  done
}

for arch in "$@"; do
  name=holdup-$version-linux-$arch
  tree=$work/$name
  cp -r "$common" "$tree"
  GOOS=linux GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$tree/bin/holdup" ./cmd/holdup
  build_probe "$arch" "$tree/lib/holdup"
  tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" -cf - "$name" | gzip -9n >"$out/$name.tar.gz"

  mkdir -p "$work/deb-$arch/DEBIAN"
  mv "$tree" "$work/deb-$arch/usr"
  cat >"$work/deb-$arch/DEBIAN/control" <<EOF
Package: holdup
Version: $version
Architecture: $arch
Maintainer: ${MAINTAINER:-The holdup project}
Installed-Size: $(du -sk "$work/deb-$arch/usr" | cut -f1)
Depends: libc6 (>= 2.17)
Suggests: gcc
Section: devel
Priority: optional
Description: find the code that keeps a parallel program's cores idle
 holdup traces an unmodified pthreads, OpenMP or MPI program, follows each
 wait to the code that caused it, and says what fixing that would gain.
EOF
  dpkg-deb --root-owner-group -Zxz --build "$work/deb-$arch" "$out/holdup_${version}_$arch.deb" >/dev/null
done
(cd "$out" && sha256sum holdup[-_]"$version"[-_]* | tee SHA256SUMS)
