### Towbar's own text, in German. A model has translated it.

## The bars

tab-mods = Mods
tab-browse = Stöbern
tab-server = Server
tab-saves = Spielstände
tab-log = Protokoll
tab-running = Im Spiel
launch = Starten
launched = Gestartet
install = Installieren
sort = Sortieren
sort-hint = Stellt jede Mod hinter das, was sie braucht. Die Schritte werden vorher gezeigt
undo = Rückgängig
redo = Wiederholen
profile = Profil
menu-new-profile = Neues Profil…
menu-copy-profile = Dieses Profil kopieren…
menu-rename-profile = Dieses Profil umbenennen…
menu-delete-profile = Ein Profil löschen…
menu-export-profile = Dieses Profil exportieren…
menu-export-with-mods = Mit seinen Mods exportieren…
menu-import-profile = Ein Profil importieren…
name-of-copy = { $name } Kopie
menu-zips = Aus Zip-Dateien…
menu-folder = Aus einem Ordner…
menu-path = Aus einem eingegebenen Pfad…
menu-restore = Entfernte Mod wiederherstellen…
menu-sources = Quellen…
menu-prune = Ablage aufräumen…
menu-open-folder = Mod-Ordner öffnen
light = Hell
dark = Dunkel
colours-hint = Farben wechseln
language = Sprache
system-language = Wie das System
copy-report = Bericht kopieren
copy-report-hint = Die Mods, ihre Probleme und das Protokoll, für einen Fehlerbericht
report-copied = Der Bericht liegt in der Zwischenablage, ohne den Pfad deines Benutzerordners.
will-load = { $count } von { $all } werden geladen
cancel = Abbrechen
compile-busy = Aufwendige Mods kompilieren
compile-busy-hint = Sie laufen um ein Mehrfaches schneller und bleiben in der Sandbox
reading = Mods werden gelesen
installing = Wird installiert
exporting = { $name } wird exportiert
exported = Das Profil { $name } wurde nach { $file } exportiert.
cancelled = Abgebrochen. Nichts wurde geändert.
game-started = Das Spiel wurde gestartet. Seine Ausgabe steht im Protokoll.
game-ended = Das Spiel wurde beendet.
bisect-started = Das Spiel wird mit weniger Mods wiederholt. Dein Profil bleibt, wie es ist.
dismiss = Ausblenden
more-in-the-list = und { $count } weitere, die in der Liste stehen

## The list

search = Suchen
kind = Art
any-kind = Jede Art
only-script = Skript
only-wasm = Wasm
only-native = Nativ
only-data = Daten
all = Alle
only-on = An
only-off = Aus
only-new = Neu
only-problems = Probleme
only-outdated = Updates
only-overriding = Gleiche Dateien
compact = Kompakt
is-kept = behalten
has-update = Update
wins-files = gewinnt { $count }
    .meaning = Dateien des Spiels oder anderer Mods, die sie ersetzt
loses-files = verliert { $count }
    .meaning = Ihre Dateien, die eine Mod weiter unten ersetzt
menu-note = Notiz…
menu-separator = Trennlinie darüber…
note = Deine Notiz
note-help = Nur du siehst sie, und wer dieses Profil bekommt.
separator = Eine Trennlinie
separator-help = Ihr Titel. Ohne Titel wird sie entfernt.
browse-mods = Nach Mods stöbern
show-examples = Beispiele anzeigen
no-mod-passes = Keine Mod passt zu diesen Filtern.
turn-on = Einschalten
turn-off = Ausschalten
move-to-top = An den Anfang
move-to-bottom = Ans Ende
remove = Entfernen
is-new = neu
is-new-hint = Sie ist im Mod-Ordner aufgetaucht und bleibt aus, bis du sie einschaltest
restart = Neu starten
fix = Beheben
fix-enable = { $name } einschalten
fix-disable = { $name } ausschalten
fix-remove = { $name } entfernen
fix-restore = { $name } wiederherstellen
stopped-because = Angehalten: { $reason }
and-more = und { $count } weitere
some-mods = { $count } Mods
kind-broken = defekt
    .meaning = Ihr Manifest ist nicht lesbar
kind-missing = fehlt
    .meaning = Sie liegt nicht im Mod-Ordner
no-mods-yet = Noch keine Mods
welcome = Zieh die Zip-Datei oder den Ordner einer Mod auf dieses Fenster. Sie wird installiert und eingeschaltet; das lässt sich rückgängig machen.
choose-zip = Zip-Datei wählen…
welcome-folder = Mods, die du in diesen Ordner legst, erscheinen ebenfalls hier:
drop-to-install = Zum Installieren loslassen
install-mods = Mods installieren
profiles = Profile

## One mod

load-order = Ladereihenfolge
load-order-help = Mods werden von oben nach unten geladen. Ersetzen zwei dieselbe Datei, gewinnt die untere. Wähle eine Mod, um alles über sie zu sehen.
keys = Tasten
key-move = Verschieben
    .keys = Ziehen oder Alt + Auf / Ab
key-turn = Ein oder aus
    .keys = Leertaste
key-select = Mehrere wählen
    .keys = Strg oder Umschalt + Klick
key-remove = Entfernen
    .keys = Entf
key-undo = Zurück, vor
    .keys = Strg + Z, Strg + Y
key-search = Suchen
    .keys = Strg + F
key-install = Installieren
    .keys = Zip-Datei hierher ziehen
selected = { $count } Mods sind ausgewählt
drag-all = Zieh eine, um alle zu verschieben.
by-author = von { $name }
not-at-fault = Sie war nicht schuld: nicht mehr warnen
what-to-do = Was zu tun ist: { $step }.
install-variant = { $name } installieren
settings = Einstellungen
reset = Zurück
press-a-key = Taste drücken
key-hint = Klicken und eine Taste drücken. Die Rücktaste wählt keine, Escape lässt alles, wie es ist
needs = Braucht
works-with = Arbeitet mit
conflicts-with = Läuft nicht mit
used-by = Verwendet von
is-not-installed = nicht installiert
is-on = an
is-off = aus
is-skipped = wird nicht geladen
overridden-files = Ersetzte Dateien
the-game = das Spiel
wins-over = gewinnt gegen { $name }
loses-to = verliert gegen { $name }
files = Dateien
go-back-to = Zurück zu { $name }
remove-hint = Ihre Dateien, ihr Platz und ihre Einstellungen bleiben erhalten

keep-version = { $name } in diesem Profil behalten
keep-version-hint = Ein Update ändert dann nur deine anderen Profile
is-read-only = Sie liegt in einem anderen Ordner, der von hier aus nie geändert wird.
what-it-adds = Was sie hinzufügt
adds-levels = Level
adds-vehicles = Fahrzeuge
adds-blueprints = Objekte
adds-commands = Befehle
adds-settings = Einstellungen
adds-languages = Sprachen
adds-changes = Ändert
readme = Lies mich
changelog = Was neu ist

## Getting mods

get = Holen
get-instead = Diese holen…
get-them = Holen
get-all = Alle holen
update = Aktualisieren
update-all = Alle aktualisieren
mods-lacking = { $count ->
    [one] Eine Mod fehlt.
   *[other] { $count } Mods fehlen.
}
updates-wait = { $count ->
    [one] Für eine Mod gibt es ein Update.
   *[other] Für { $count } Mods gibt es Updates.
}
version-is-out = Version { $name } ist erschienen.
is-installed = installiert
show-in-list = In meinen Mods zeigen
from-source = von { $name }
refresh = Neu laden
refreshing = Quellen werden abgefragt
choosing = Versionen werden gewählt
downloading = Wird heruntergeladen
none-found = Keine Mod gefunden.
nothing-to-get = Es gibt nichts zu installieren.
get-question = Diese Mods holen?
update-question = Diese Mods aktualisieren?
will-turn-on = { $name } ist installiert und wird eingeschaltet.
only-this-profile = Nur dieses Profil wird sie verwenden.
download-size = Insgesamt { $name }. Du kannst das rückgängig machen.
install-it-all = Laden und installieren
no-source = Noch keine Quelle für Mods
no-source-help = Eine Quelle ist eine Liste von Mods im Netz, von einem Studio oder einer Community. Bis du eine hinzufügst, wird nichts kontaktiert.
add-a-source = Quelle hinzufügen…
sources = Woher Mods kommen
is-games = vom Spiel
add-a-folder = Ordner mit Mods hinzufügen…
add-a-folder-hint = Etwa den des Steam Workshops. Er wird nur gelesen
new-source = Eine neue Quelle
source-name = Name
source-address = Adresse
source-key = Öffentlicher Schlüssel
add = Hinzufügen
server-mods = Du spielst mit den Mods von { $name }.
server-has-none = { $name } verwendet keine Mods.
keep-mods = Behalten
keep-mods-hint = Legt ein Profil mit ihnen an, um allein damit zu spielen
prune = Ablage aufräumen
reading-store = Ablage wird gelesen
nothing-to-prune = In der Ablage liegt nichts, was nicht gebraucht wird.
pruned = { $name } aus der Ablage gelöscht.

## What a mod may do. Only a game's own packs can translate a key that begins with `trust-`.

trust-native = nativ
    .meaning = Eine Bibliothek ohne Sandbox
trust-data = Daten
    .meaning = Nur Ressourcen, kein Code
trust-script = Skript
    .meaning = In der Sandbox: Sie erreicht deine Dateien nicht und bringt das Spiel nicht zum Absturz
trust-wasm = Wasm
    .meaning = { trust-script.meaning }
trust-capabilities = Berechtigungen
trust-no-capability = Sie verlangt keine.
trust-new-capability = { $name }: neu in dieser Version
trust-anything = Nativer Code kann auf diesem Computer alles tun.
trust-withdraw = Nicht mehr erlauben
trust-fix = { $name } erlauben
trust-question = Darf { $name } nativen Code ausführen?
trust-warning = Nativer Code läuft ohne Sandbox. Er kann alles, was du auf diesem Computer kannst: deine Dateien lesen oder löschen, deine Passwörter benutzen und Programme installieren. Erlaube ihn nur, wenn du dem Autor und der Quelle vertraust.
trust-scope = Das erlaubt nur die Bibliothek, die jetzt vorliegt. Ändert sie sich, wirst du erneut gefragt.
trust-adds = Neu darf sie verwenden: { $name }
trust-still-uses = Wie bisher darf sie verwenden: { $name }
trust-adds-native = Sie hat nativen Code, der nur läuft, wenn du ihn danach erlaubst.
trust-other-source = Sie ersetzt deine Kopie, die nicht von { $name } stammt.
trust-agree-and-install = Zustimmen und installieren
trust-source = Adresse und Schlüssel bekommst du von ihrem Betreiber. Wer diesen Schlüssel hat, bestimmt, was du herunterlädst.
trust-withdrawn = Ihre Quelle hat diese Version zurückgezogen. { $name }
trust-is-withdrawn = zurückgezogen
trust-prune = Kein Spielstand, keine Aufzeichnung und kein Profil hier braucht diese alten und entfernten Kopien. Das Löschen lässt sich nicht rückgängig machen.
trust-prune-agree = { $name } endgültig löschen
trust-allow = Ich vertraue ihr: erlauben

## Questions

sort-question = Mods sortieren?
sort-help = Mit diesen wenigsten Schritten steht jede Mod hinter dem, was sie braucht.
sort-step = von { $from } nach { $to }
sort-agree = Verschieben
crashed = Das Spiel ist zuletzt abgestürzt
crashed-in = Es lief gerade der native Code von { $name }.
launch-without = Ohne sie starten
launch-anyway = Trotzdem starten
delete-profile = Ein Profil löschen
delete-profile-help = Ein gelöschtes Profil bleibt im Lager. Das aktive lässt sich nicht löschen.
delete = Löschen
restore-mod = Entfernte Mod wiederherstellen
restore-mod-help = Eine Mod kehrt mit ihrem Platz und ihren Einstellungen zurück.
restore = Wiederherstellen
restore-all = Alle wiederherstellen
there-is-none = Es gibt keine.
new-profile = Neues Profil
new-profile-help = Sein Name. Anfangs sind alle Mods aus.
create = Anlegen
copy-profile = Dieses Profil kopieren
copy-profile-help = Der Name der Kopie
copy = Kopieren
rename-profile = Dieses Profil umbenennen
rename-profile-help = Sein neuer Name
rename = Umbenennen
install-path = Eine Mod installieren
install-path-help = Der Pfad ihrer Zip-Datei oder ihres Ordners
install-it = Installieren

## The log

log-mod = Mod
log-empty = Was das Spiel und seine Mods protokollieren, erscheint hier.
no-line-passes = Keine Zeile passt zu diesen Filtern.
level-debug = Alles
level-info = Infos
level-warn = Warnungen
level-error = Fehler
find-cause = Ursache finden
find-cause-hint = Wiederholt das Spiel mit immer weniger Mods, um die zu finden, die dazu führen

## A running game

measure-time = Zeit
measure-fuel = Treibstoff
measure-calls = Aufrufe
measure-memory = Speicher
heaviest-first = Je Tick, die aufwendigste zuerst
is-compiled = kompiliert
details = Details
its-physics = Ihre Physik
held-still = { $count } festgehalten
hook-runs = { $count ->
    [one] auf dem { $side }, einmal
   *[other] auf dem { $side }, Mittel aus { $count } Läufen
}
quota-used = { $used } von { $limit }
would-gain = { $name } rechnet viel und liefe kompiliert schneller.
turn-on-compiling = Kompilieren einschalten
was-stopped = { $name } wurde angehalten
is-slow = { $name } bremst das Spiel
is-heaviest = Das Spiel kommt nicht nach. Dies ist die aufwendigste Mod, mit { $count } ms je Tick.
disable = Ausschalten
keep-it = Behalten
close = Schließen

## Saves

no-save-yet = Es gibt noch keinen Spielstand.
deleted-saves = Gelöscht
deleted-saves-help = Sie bleiben erhalten, solange der Verlauf Platz für sie hat.
save-name = Ein Name für dieses Spiel
save = Speichern
undo-delete = Löschen zurücknehmen
opening = { $name } wird geöffnet
switching = Wechsel zu den Mods von { $name }
deleting = { $name } wird gelöscht
restoring = { $name } wird wiederhergestellt
has-deleted = { $name } wurde gelöscht.
has-restored = { $name } wurde wiederhergestellt.
no-picture = Kein Bild
continue = Fortsetzen
load = Laden
history = Verlauf ({ $count })
delete-hint = Das lässt sich rückgängig machen
undelete-hint = Das Löschen zurücknehmen
make-latest-hint = Wieder zum neuesten Stand machen
is-deleted = gelöscht
restore-point = Sicherungspunkt
    .meaning = Weiterspielen verdrängt ihn nicht aus dem Verlauf
unreadable = Er ist nicht lesbar
seconds-played = { $count } s gespielt
minutes-played = { $count } min gespielt
hours-played = { $hours } h { $minutes } min gespielt
no-mods = Keine Mods
saved-with-others = { $name } wurde mit anderen Mods gespeichert
the-order = Die Reihenfolge
not-on-this-computer = Nicht auf diesem Computer: { $name }.
nothing-is-lost = So oder so geht nichts verloren: Der Spielstand bleibt auch im Verlauf, wie er jetzt ist.
use-its-mods = Mods des Spielstands verwenden
load-anyway = Trotzdem laden
mismatch-missing = Der Spielstand hat { $saved }, die nicht geladen wird
mismatch-added = Sie ist neu für diesen Spielstand
mismatch-returning = Sie ist zurück und bekommt ihre Daten
mismatch-build = Du hast einen anderen Build von { $now }
mismatch-version = Der Spielstand hat { $saved }, du hast { $now }
mismatch-order = Der Spielstand hat seine Mods in anderer Reihenfolge

## The manager for Dear ImGui has these too

tab-conflicts = Konflikte
sort-by-needs = Nach Bedarf sortieren
none-installed = Es sind keine Mods installiert.
earlier = Früher
later = Später
mark-stopped = angehalten
mark-error = Fehler
mark-warning = Warnung
trust-may-use = Sie darf verwenden: { $name }
file-winner = { $name } gewinnt
no-conflicts = Keine Mod ersetzt eine Datei.
log-only-problems = Nur Probleme
trust-ask = Nativen Code erlauben...
trust-agree = Ich vertraue ihr

## The console

command-help = Listet die Befehle auf oder erklärt einen

## Keys and buttons

control-Space = Leertaste
control-Enter = Eingabetaste
control-Up = Pfeil nach oben
control-Down = Pfeil nach unten
control-Left = Pfeil nach links
control-Right = Pfeil nach rechts
control-ShiftLeft = Linke Umschalttaste
control-ShiftRight = Rechte Umschalttaste
control-ControlLeft = Linke Strg-Taste
control-ControlRight = Rechte Strg-Taste
control-MouseLeft = Linke Maustaste
control-MouseRight = Rechte Maustaste
control-MouseMiddle = Mittlere Maustaste
