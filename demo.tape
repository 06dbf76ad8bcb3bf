# Records a first flight with VHS: `vhs demo.tape`. Run `cargo build --release` first.
Output docs/demo.gif

Set FontFamily "DejaVu Sans Mono"
Set FontSize 16
Set LineHeight 1
Set LetterSpacing 0
Set Width 830
Set Height 490
Set Padding 10
Set Framerate 10

# In truecolour the browser that VHS records from stops drawing after a few seconds.
Hide
Type "target/release/paledot --color 256 --glyphs braille --fps 10"
Enter
Sleep 1s
Show

# Look at the world, open the throttle, and level out over it.
Sleep 2s
Type@150ms "wwwwwwwwww"
Sleep 28s
Up@150ms 18
Sleep 10s

Hide
Ctrl+C
