# Glimpses of the tour, filmed in a real terminal. Run `cargo build`, and then `vhs demo.tape`.
Output target/demo.gif

Set FontFamily "DejaVu Sans Mono"
Set FontSize 14
Set LineHeight 1
Set LetterSpacing 0
Set Width 700
Set Height 420
Set Padding 6
Set Theme { "background": "#121212" }
Set Framerate 5
Set PlaybackSpeed 1.25
Set WaitTimeout 120s

# The browser that VHS films answers so slowly that the game would take it for a poor link. So the game
# is told that it is being recorded, and asks for no answers.
Env ASCIINEMA_REC "1"

Hide
Type "target/debug/paledot tour --color truecolor --glyphs braille --fps 4 --bandwidth 1MB"
Enter

Wait+Screen /A black hole/
Show
Sleep 6s
Hide

Wait+Screen /Past the rings/
Sleep 1s
Show
Sleep 7s
Hide

Wait+Screen /Through a belt/
Sleep 6500ms
Show
Sleep 2500ms
Hide

Wait+Screen /Into the sunrise/
Sleep 5s
Show
Sleep 4s
Hide

Wait+Screen /Over the mountains/
Sleep 5s
Show
Sleep 8s
Hide

Wait+Screen /Down to a reef/
Sleep 8500ms
Show
Sleep 6s
Hide
Ctrl+C
