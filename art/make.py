"""Makes every mesh, sound and icon of the sandbox, the example mods and the tests.

The results are committed, so only a change to them needs this, with Blender 3.4, oggenc and rsvg-convert:

    blender --background --factory-startup --python-exit-code 1 --python art/make.py
"""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parent))

import icons
import kit
import samples
import scenery
import sounds
import town
import vehicles

kit.clear()
for maker in (vehicles, scenery, town, samples, sounds, icons):
    maker.build()
