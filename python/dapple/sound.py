from __future__ import annotations

import os
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import shaped


class Recording(NamedTuple):
    samples: NDArray[np.float32]
    """Indexed [time, channel]. The setting `sound.layout` chooses the channels."""
    sample_rate: int

    def save(self, file: str | os.PathLike[str]) -> None:
        """As .wav, .flac or .ogg."""
        _core.write_sound(file, shaped("samples", self.samples, np.float32, -1, -1), self.sample_rate)


class ImpulseResponse(NamedTuple):
    recording: Recording
    reverberation_time: float
    """Seconds for the reflections to fall by 60 dB, or 0 if there are none."""
    band_times: dict[float, float]
    """The same, by hertz."""
