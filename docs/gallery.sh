#!/bin/sh
# Redraws every picture of gallery.md from the game's own framebuffer.
set -eu
cd "$(dirname "$0")"
cargo build --release --quiet
mkdir -p gallery
grep -o 'gallery/[a-z_-]*\.png' gallery.md | sort -u | while read -r picture; do
    place=$(basename "$picture" .png | tr _ :)
    cargo run --release --quiet -- shot --at "$place" --png "$picture" --scale 3
done
