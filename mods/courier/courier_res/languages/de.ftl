# Translated by a model.

mod-name = Kurier
mod-description = Liefere in der Abenddämmerung Pakete aus, schleppe Autos ab und gib deinen Lohn in der Werkstatt aus.
setting-turning_map = Die Karte dreht sich mit
action-use = Seil anhängen oder einkaufen
money = { $amount } Kr.
jobs-done = { $count ->
    [one] Ein Auftrag erledigt
   *[other] { $count } Aufträge erledigt
}

## A job

stop-tower = Uhrturm
stop-park = Stadtpark
stop-inn = Gasthaus
stop-mill = Mühle
stop-quayside = Uferstraße
step-collect = Hol ein Paket im Lager ab
step-deliver = Liefere das Paket ab: { $stop }
step-hitch = Ein Auto hat eine Panne: { $stop }
step-tow = Schlepp das Auto zur Werkstatt
distance = { $metres } m
in-time = { $metres } m  ·  noch { $seconds } s für ein Trinkgeld
late = { $metres } m  ·  zu spät für ein Trinkgeld
hint-hitch = Drück { $key }, um das Seil anzuhängen
hint-garage = Drück { $key }, um die Fahrzeuge zu sehen
collected = Das Paket ist an Bord
paid = { $tip ->
    [0] Geschafft! { $fee } Kr.
   *[other] Geschafft! { $fee } Kr. und { $tip } Trinkgeld
}
refused = Das Paket wurde nicht angenommen
splash = Man hat dich aus dem Fluss gezogen
map-garage = W

## The garage

shop-title = Werkstatt
shop-search = Suchen
shop-by-price = Günstigste zuerst
shop-by-speed = Schnellste zuerst
shop-by-name = Nach Namen
shop-affordable = Bezahlbar
shop-figures = { $speed } km/h  ·  { $mass } kg
shop-buy = Für { $price } Kr. kaufen
shop-drive = Fahren
shop-lacking = Dir fehlen { $amount } Kr.
shop-empty = Kein Fahrzeug passt dazu
shop-close = Schließen

## Commands

command-scores = Zeigt, was jeder Kurier verdient hat
command-pay = Gibt dir Geld
command-job = Gibt dir einen anderen Auftrag
score = { $name }: { jobs-done }, { money }
not-in-town = Das kann nur ein Kurier in der Stadt
no-such-stop = Es gibt kein Ziel { $name }
