"""The sounds, from sines and noise. Each loop is a whole number of its waves long."""

import subprocess
import wave
from typing import TypeAlias

import numpy
from numpy.typing import NDArray

from kit import ROOT

Samples: TypeAlias = NDArray[numpy.float64]

RATE: int = 22_050


def times(seconds: float) -> Samples:
    return numpy.arange(int(seconds * RATE)) / RATE


def tone(hertz: float | Samples, seconds: float) -> Samples:
    return numpy.sin(numpy.cumsum(hertz * numpy.ones_like(times(seconds))) * 2 * numpy.pi / RATE)


def hiss(hertz: float, seconds: float) -> Samples:
    """Noise that falls off above a pitch. It is filtered as a whole, so its end joins its start."""
    spectrum = numpy.fft.rfft(numpy.random.default_rng(1).normal(size=len(times(seconds))))
    noise = numpy.fft.irfft(spectrum / (1 + (numpy.arange(len(spectrum)) / seconds / hertz) ** 2))
    return noise / numpy.abs(noise).max()


def fade(rate: float, seconds: float) -> Samples:
    since = times(seconds)
    return numpy.exp(-rate * since) * numpy.minimum(since * 400, 1) * numpy.minimum((seconds - since) * 40, 1)


def write(path: str, samples: Samples) -> None:
    file = (ROOT / path).with_suffix(".wav")
    file.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(file), "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes((samples / numpy.abs(samples).max() * 24_000).astype("<i2").tobytes())
    if path.endswith(".ogg"):
        subprocess.run(["oggenc", "--quiet", "--serial", "1", "--output", ROOT / path, file], check=True)
        file.unlink()


def build() -> None:
    firing = sum(tone(56 * harmonic, 1) / harmonic**0.9 for harmonic in range(1, 14))
    engine = firing * (1 + 0.3 * tone(28, 1)) + hiss(500, 1) * (1 + tone(56, 1))
    write("examples/sandbox/sandbox_res/sounds/Engine.wav", engine)
    chime = tone(880, 0.8) + 0.6 * tone(1320, 0.8) + 0.25 * tone(2210, 0.8)
    write("mods/ringrace/ringrace_res/sounds/Chime.ogg", chime * fade(6, 0.8))
    shot = tone(1500 * numpy.exp(-16 * times(0.24)) + 90, 0.24) + 0.6 * hiss(3000, 0.24)
    write("mods/horde/horde_res/sounds/Shot.wav", shot * fade(16, 0.24))
    write("mods/horde/horde_res/sounds/Crash.wav", (hiss(700, 0.6) + 0.4 * tone(70, 0.6)) * fade(8, 0.6))
    till = sum(
        numpy.roll(tone(hertz, 0.9) * fade(9, 0.9), step * RATE // 12)
        for step, hertz in enumerate((784, 988, 1175, 1568))
    )
    write("mods/courier/courier_res/sounds/Paid.ogg", till * fade(1, 0.9))
