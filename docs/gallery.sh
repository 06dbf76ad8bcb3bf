#!/bin/sh
# Redraws every picture of gallery.md from the game's own framebuffer, and the README's GIF.
set -eu
cd "$(dirname "$0")"
cargo build --release --quiet
mkdir -p gallery
grep -o 'gallery/[a-z_-]*\.png' gallery.md | sort -u | while read -r picture; do
    place=$(basename "$picture" .png | tr _ :)
    cargo run --release --quiet -- shot --at "$place" --png "$picture" --scale 3
done

cargo run --release --quiet -- fly scripts/fall.txt --track ../target/fall.track
LANG=C.UTF-8 cargo run --release --quiet -- replay ../target/fall.track --from 3 \
    --glyphs braille --color truecolor --gif demo.gif --gif-rate 310kB
