#!/bin/sh
# Redraws every picture of gallery.md from the game's own framebuffer, and the README's GIF.
set -eu
cd "$(dirname "$0")"
cargo build --release --quiet
paledot=../target/release/paledot
mkdir -p gallery

# A picture is named PLACE.png or PLACE.SEED.png, with _ for the colon in a place.
grep -o 'gallery/[a-z0-9_.-]*\.png' gallery.md | sort -u | while read -r picture; do
    basename "$picture" .png | tr _ : | {
        IFS=. read -r place seed
        $paledot shot --at "$place" --seed "${seed:-42}" --png "$picture" --scale 3
    }
done

$paledot fly scripts/fall.txt --track ../target/fall.track
$paledot replay ../target/fall.track --from 3 --gif demo.gif --gif-rate 310kB
