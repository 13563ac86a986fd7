### Towbar's own text. A pack translates it as `languages/<tag>/@towbar.ftl`.

## The bars

tab-mods = Mods
tab-browse = Browse
tab-server = Server
tab-saves = Saves
tab-log = Log
tab-running = Running
launch = Launch
launched = Launched
install = Install
sort = Sort
sort-hint = Put each mod after what it needs. The moves are shown first
undo = Undo
redo = Redo
profile = Profile
menu-new-profile = New profile…
menu-copy-profile = Copy this profile…
menu-rename-profile = Rename this profile…
menu-delete-profile = Delete a profile…
menu-export-profile = Export this profile…
menu-export-with-mods = Export it with its mods…
menu-import-profile = Import a profile…
name-of-copy = { $name } copy
menu-zips = From zips…
menu-folder = From a folder…
menu-path = From a typed path…
menu-restore = Restore a removed mod…
menu-sources = Sources…
menu-prune = Prune the store…
menu-open-folder = Open the mods folder
light = Light
dark = Dark
colours-hint = Change the colours
language = Language
system-language = The system's
copy-report = Copy report
copy-report-hint = The mods, their problems and the log, for a bug report
report-copied = The report is on the clipboard, without the path of your home folder.
will-load = { $count } of { $all } will load
cancel = Cancel
compile-busy = Compile busy mods
compile-busy-hint = They run several times faster, and stay sandboxed
reading = Reading the mods
installing = Installing
exporting = Exporting { $name }
exported = Exported the profile { $name } to { $file }.
cancelled = Cancelled. Nothing was changed.
game-started = The game has started. What it prints is in the log.
game-ended = The game has ended.
bisect-started = The game is played again with fewer mods. Your profile stays as it is.
dismiss = Dismiss
more-in-the-list = and { $count } more, which the list shows

## The list

search = Search
kind = Kind
any-kind = Any kind
only-script = Script
only-wasm = Wasm
only-native = Native
only-data = Data
all = All
only-on = On
only-off = Off
only-new = New
only-problems = Problems
only-outdated = Updates
only-overriding = Same files
compact = Compact
is-kept = kept
has-update = update
wins-files = wins { $count }
    .meaning = Files that it replaces, of the game or of other mods
loses-files = loses { $count }
    .meaning = Its files that a lower mod replaces
menu-note = Note…
menu-separator = Separator above…
note = Your note
note-help = Only you see it, and those who get this profile.
separator = A separator
separator-help = Its title. With none, it is taken away.
browse-mods = Browse mods
show-examples = Show the examples
no-mod-passes = No mod passes these filters.
turn-on = Turn on
turn-off = Turn off
move-to-top = Move to the top
move-to-bottom = Move to the bottom
remove = Remove
is-new = new
is-new-hint = It appeared in the mods folder, and stays off until you turn it on
restart = Restart
fix = Fix
fix-enable = Enable { $name }
fix-disable = Disable { $name }
fix-remove = Remove { $name }
fix-restore = Restore { $name }
stopped-because = Stopped: { $reason }
and-more = and { $count } more
some-mods = { $count } mods
kind-broken = broken
    .meaning = Its manifest cannot be read
kind-missing = missing
    .meaning = It is not in the mods folder
no-mods-yet = No mods yet
welcome = Drop a mod's zip or folder on this window. It is installed and turned on, and you can undo that.
choose-zip = Choose a zip…
welcome-folder = Mods that you put in this folder appear here too:
drop-to-install = Drop to install
install-mods = Install mods
profiles = Profiles

## One mod

load-order = Load order
load-order-help = Mods load from the top down. Where two replace the same file, the lower one wins. Select a mod to see all about it.
keys = Keys
key-move = Move
    .keys = Drag, or Alt + Up / Down
key-turn = Turn on or off
    .keys = Space
key-select = Select several
    .keys = Ctrl or Shift + click
key-remove = Remove
    .keys = Delete
key-undo = Undo, redo
    .keys = Ctrl + Z, Ctrl + Y
key-search = Search
    .keys = Ctrl + F
key-install = Install
    .keys = Drop a zip here
selected = { $count } mods are selected
drag-all = Drag one to move them all.
by-author = by { $name }
not-at-fault = It was not at fault: stop warning of this
what-to-do = What to do: { $step }.
install-variant = Install { $name }
settings = Settings
reset = Reset
press-a-key = Press a key
key-hint = Click, and press a key. Backspace chooses none, and Escape leaves it as it is
needs = Needs
works-with = Works with
conflicts-with = Cannot run with
used-by = Used by
is-not-installed = not installed
is-on = on
is-off = off
is-skipped = will not load
overridden-files = Overridden files
the-game = the game
wins-over = wins over { $name }
loses-to = loses to { $name }
files = Files
go-back-to = Go back to { $name }
remove-hint = Its files, place and settings are kept

keep-version = Keep { $name } in this profile
keep-version-hint = An update then changes only your other profiles
is-read-only = It lies in another folder, which is never changed from here.
what-it-adds = What it adds
adds-levels = Levels
adds-vehicles = Vehicles
adds-blueprints = Objects
adds-commands = Commands
adds-settings = Settings
adds-languages = Languages
adds-changes = Changes
readme = Read me
changelog = What is new

## Getting mods

get = Get
get-instead = Get this one…
get-them = Get them
get-all = Get all
update = Update
update-all = Update all
mods-lacking = { $count ->
    [one] A mod is missing.
   *[other] { $count } mods are missing.
}
updates-wait = { $count ->
    [one] A mod has an update.
   *[other] { $count } mods have updates.
}
version-is-out = Version { $name } is out.
is-installed = installed
show-in-list = Show in my mods
from-source = from { $name }
refresh = Refresh
refreshing = Asking the sources
choosing = Choosing versions
downloading = Downloading
none-found = No mod was found.
nothing-to-get = There is nothing to install.
get-question = Get these mods?
update-question = Update these mods?
will-turn-on = { $name } is installed, and will be turned on.
only-this-profile = Only this profile will use it.
download-size = { $name } in all. You can undo this.
install-it-all = Download and install
no-source = No source of mods yet
no-source-help = A source is a list of mods on the web, from a studio or a community. Nothing is contacted until you add one.
add-a-source = Add a source…
sources = Where mods come from
is-games = the game's
add-a-folder = Add a folder of mods…
add-a-folder-hint = Such as Steam Workshop's. It is only ever read
new-source = A new source
source-name = Name
source-address = Address
source-key = Public key
add = Add
server-mods = You are playing with the mods of { $name }.
server-has-none = { $name } uses no mods.
keep-mods = Keep them
keep-mods-hint = Makes a profile of them, to play with on your own
prune = Prune the store
reading-store = Reading the store
nothing-to-prune = The store has nothing that is not needed.
pruned = Deleted { $name } from the store.

## What a mod may do. Only a game's own packs can translate a key that begins with `trust-`.

trust-native = native
    .meaning = A library that is not sandboxed
trust-data = data
    .meaning = Only resources, and no code
trust-script = script
    .meaning = Sandboxed: it cannot reach your files or crash the game
trust-wasm = wasm
    .meaning = { trust-script.meaning }
trust-capabilities = Capabilities
trust-no-capability = It asks for none.
trust-new-capability = { $name }: new in this version
trust-anything = Native code can do anything on this computer.
trust-withdraw = Stop allowing it
trust-fix = Allow { $name }
trust-question = Allow { $name } to run native code?
trust-warning = Native code is not sandboxed. It can do anything that you can do on this computer: read or delete your files, use your passwords and install programs. Allow it only if you trust its author and the place that you got it from.
trust-scope = This allows only the library that is there now. If it changes, you are asked again.
trust-adds = This version may also use: { $name }
trust-still-uses = It may still use: { $name }
trust-adds-native = It has native code, which runs only if you then allow it.
trust-other-source = It replaces your copy, which did not come from { $name }.
trust-agree-and-install = Agree and install
trust-source = Its owner gives you an address and a key. Whoever has that key decides what you download.
trust-withdrawn = Its source has withdrawn this version. { $name }
trust-is-withdrawn = withdrawn
trust-prune = No save, replay or profile here needs these old and removed copies. Deleting them cannot be undone.
trust-prune-agree = Delete { $name } for good
trust-allow = I trust it: allow

## Questions

sort-question = Sort the mods?
sort-help = These are the fewest moves that put each mod after what it needs.
sort-step = from { $from } to { $to }
sort-agree = Move them
crashed = The game crashed last time
crashed-in = It was running the native code of { $name }.
launch-without = Launch without it
launch-anyway = Launch anyway
delete-profile = Delete a profile
delete-profile-help = A deleted profile is kept in the store. The active one cannot be deleted.
delete = Delete
restore-mod = Restore a removed mod
restore-mod-help = A mod comes back with its place and its settings.
restore = Restore
restore-all = Restore all
there-is-none = There is none.
new-profile = New profile
new-profile-help = Its name. It starts with every mod off.
create = Create
copy-profile = Copy this profile
copy-profile-help = The name of the copy
copy = Copy
rename-profile = Rename this profile
rename-profile-help = Its new name
rename = Rename
install-path = Install a mod
install-path-help = The path of its zip or its folder
install-it = Install it

## The log

log-mod = Mod
log-empty = What the game and its mods log appears here.
no-line-passes = No line passes these filters.
level-debug = Everything
level-info = Info
level-warn = Warnings
level-error = Errors
find-cause = Find the cause
find-cause-hint = Plays the game again with fewer and fewer mods, to find those that lead to this

## A running game

measure-time = Time
measure-fuel = Fuel
measure-calls = Host calls
measure-memory = Memory
heaviest-first = In a tick, the heaviest first
is-compiled = compiled
details = Details
its-physics = Its physics
held-still = { $count } held still
hook-runs = { $count ->
    [one] on the { $side }, once
   *[other] on the { $side }, the mean of { $count } runs
}
quota-used = { $used } of { $limit }
would-gain = { $name } does a lot of work, and would run faster compiled.
turn-on-compiling = Turn on compiling
was-stopped = { $name } was stopped
is-slow = { $name } is slowing the game down
is-heaviest = The game cannot keep up. This is the heaviest mod, at { $count } ms a tick.
disable = Disable
keep-it = Keep it
close = Close

## Saves

no-save-yet = There is no saved game yet.
deleted-saves = Deleted
deleted-saves-help = These are kept for as long as the history has room for them.
save-name = A name for this game
save = Save
undo-delete = Undo delete
opening = Opening { $name }
switching = Switching to the mods of { $name }
deleting = Deleting { $name }
restoring = Restoring { $name }
has-deleted = Deleted { $name }.
has-restored = Restored { $name }.
no-picture = No picture
continue = Continue
load = Load
history = History ({ $count })
delete-hint = You can undo that
undelete-hint = Undo its deletion
make-latest-hint = Make it the latest again
is-deleted = deleted
restore-point = restore point
    .meaning = Playing on does not push it out of the history
unreadable = It cannot be read
seconds-played = { $count } s played
minutes-played = { $count } min played
hours-played = { $hours } h { $minutes } min played
no-mods = No mods
saved-with-others = { $name } was saved with other mods
the-order = The order
not-on-this-computer = Not on this computer: { $name }.
nothing-is-lost = Nothing is lost either way: the save also stays in the history as it is now.
use-its-mods = Use the save's mods
load-anyway = Load anyway
mismatch-missing = The save has { $saved }, which will not load
mismatch-added = It is new to this save
mismatch-returning = It is back, and gets its data
mismatch-build = You have another build of { $now }
mismatch-version = The save has { $saved }, and you have { $now }
mismatch-order = The save has its mods in another order

## The manager for Dear ImGui has these too

tab-conflicts = Conflicts
sort-by-needs = Sort by needs
none-installed = No mods are installed.
earlier = Earlier
later = Later
mark-stopped = stopped
mark-error = error
mark-warning = warning
trust-may-use = It may use: { $name }
file-winner = { $name } wins
no-conflicts = No mod replaces a file.
log-only-problems = Only problems
trust-ask = Allow native code...
trust-agree = I trust it

## The console

command-help = Lists the commands, or explains one

## Keys and buttons. Any other is `control-<its name in a binding>` too.

control-Space = Space
control-Enter = Enter
control-Up = Up Arrow
control-Down = Down Arrow
control-Left = Left Arrow
control-Right = Right Arrow
control-ShiftLeft = Left Shift
control-ShiftRight = Right Shift
control-ControlLeft = Left Control
control-ControlRight = Right Control
control-MouseLeft = Left Mouse Button
control-MouseRight = Right Mouse Button
control-MouseMiddle = Middle Mouse Button
