action-use = Hitch a rope, or shop
money = { $amount } cr
jobs-done = { $count ->
    [one] One job done
   *[other] { $count } jobs done
}

## A job

stop-tower = the clock tower
stop-park = the park
stop-inn = the inn
stop-mill = the mill
stop-quayside = the quayside
step-collect = Fetch a parcel from the depot
step-deliver = Take the parcel to { $stop }
step-hitch = A car is stranded at { $stop }
step-tow = Tow the car to the garage
distance = { $metres } m
in-time = { $metres } m  ·  { $seconds } s left for a tip
late = { $metres } m  ·  too late for a tip
hint-hitch = Press { $key } to hitch the rope
hint-garage = Press { $key } to see the vehicles
collected = The parcel is on board
paid = { $tip ->
    [0] Done! { $fee } cr
   *[other] Done! { $fee } cr, and a tip of { $tip }
}
refused = The parcel was refused
splash = You have been fished out of the river
map-garage = G

## The garage

shop-title = Garage
shop-search = Search
shop-by-price = Cheapest first
shop-by-speed = Fastest first
shop-by-name = By name
shop-affordable = Affordable
shop-figures = { $speed } km/h  ·  { $mass } kg
shop-buy = Buy for { $price } cr
shop-drive = Drive
shop-lacking = You need { $amount } cr more
shop-empty = No vehicle is like that
shop-close = Close

## Commands

score = { $name }: { jobs-done }, { money }
not-in-town = Only a courier in the town can do that
no-such-stop = There is no stop { $name }
