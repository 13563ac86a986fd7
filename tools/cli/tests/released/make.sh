#!/usr/bin/env bash
# Writes the folder of a release. It works elsewhere, so that no file names this checkout.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../../..
work=/tmp/towbar-release
export PATH=$root/target/debug:$PATH TOWBAR_HOME=$work/out/home
eval "$(cd "$root" && cargo xtask env)"
RUSTFLAGS=$(printf -- '--remap-path-prefix=%s=crates ' "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*)
export RUSTFLAGS

mkdir "$work" "$work/out" && cd "$work"
trap 'rm -rf "$work"' EXIT
towbar new hoarder --lang c
cp "$root/tools/fixtures/mods/hoarder.c" hoarder/src/mod.c
echo '{"version": "1.0", "capabilities": ["spawn"], "settings": {"flaw": {"type": "text"}}}' >hoarder/mod.json
towbar build hoarder --target all --out built
strip built/hoarder/hoarder.so
towbar new curator --lang c
cp "$here/curator.c" curator/src/mod.c
echo '{"version": "1.0", "capabilities": ["spawn"]}' >curator/mod.json
mkdir -p curator/curator_res
echo '{"type": "curator.tune", "data": {"pitch": 2}}' >curator/curator_res/Low.asset
towbar build curator --out built
for id in flyingscout speedometer doors ringrace zigscout; do
    (cd "$root" && git ls-files "mods/$id" | xargs cp --parents -t "$work")
    towbar build "mods/$id" --out built
done
rm -rf built/*/tests
towbar mods install built/{flyingscout,speedometer,hoarder,curator,doors,ringrace,zigscout}
towbar mods disable zigscout
towbar mods allow hoarder --yes
towbar mods set flyingscout power 1.5

cd out
mkdir idl && cp "$root"/idl/*.idl idl
towbar profile export default --out shared.json
mkdir -p home/storage/ringrace
echo '{"format": 1, "values": {"best lap on ringrace_res/levels/Circuit.scene": "12.5"}}' >home/storage/ringrace/server.json
towbar run --level doors_res/levels/Corridor.scene --avatar Vehicles/FlyingScout --hold vehicle.mod@10..99 \
    --ticks 60 --save first --record first.replay --watch Player --watch Hoard --json |
    python3 -c 'import json, sys; print(json.dumps(json.load(sys.stdin)["objects"]))' >objects.json
towbar run --load first --ticks 1 --save later
towbar run --load later --ticks 1 --save later
towbar run --ticks 5 --save gone
towbar saves delete gone
towbar serve --listen 127.0.0.1:7461 --level sandbox_res/levels/Field.scene --save server &
sleep 5
towbar run --connect 127.0.0.1:7461 --accept-mods --name Ada --hold vehicle.forward --ticks 120
kill %% && wait
mkdir -p home/logs home/preferences
echo '{"format": 1, "faults": [{"id": "doors", "version": "1.0", "reason": "it trapped"}]}' >home/logs/faults-server.json
echo '{"format": 1, "values": {"controls for vehicle.mod": "J, PadWest", "quality": "fast"}}' >home/preferences/game.json
rm -rf home/{cache,running} && find home \( -name lock -o -name '*.lock' \) -delete
cp -r "$work/out" "$here/$1"
