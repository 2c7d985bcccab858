from __future__ import annotations

import json
import os
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arrays import Number


def _present(array: NDArray[Number] | None, output: str) -> NDArray[Number]:
    if array is None:
        raise _core.Error(f"this picture has no {output}: add {output!r} to `outputs`")
    return array


class Picture:
    """What one frame gave. Arrays are indexed [row, column], and are views of its memory, not copies."""

    def __init__(self, outputs: _core.Outputs) -> None:
        self._core = outputs

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self._core.size

    @property
    def display(self) -> NDArray[np.uint8]:
        """Exposed and tone-mapped sRGB, with straight alpha."""
        return _present(self._core.display, "display")

    @property
    def radiance(self) -> NDArray[np.float32]:
        """Linear RGB in the scene's units, with premultiplied alpha."""
        return _present(self._core.radiance, "radiance")

    @property
    def depth(self) -> NDArray[np.float32]:
        """Metres along the camera's axis. Infinite for the sky."""
        return _present(self._core.depth, "depth")

    @property
    def normal(self) -> NDArray[np.float32]:
        """In the world, on the camera's side."""
        return _present(self._core.normal, "normal")

    @property
    def albedo(self) -> NDArray[np.float32]:
        """The linear base colour."""
        return _present(self._core.albedo, "albedo")

    @property
    def motion(self) -> NDArray[np.float32]:
        """Pixels, right and down, to where each point was in the frame before."""
        return _present(self._core.motion, "motion")

    @property
    def instance_ids(self) -> NDArray[np.uint32]:
        """The `id` of one of `labels["objects"]`, or 0."""
        return _present(self._core.instance_ids, "ids")

    @property
    def material_ids(self) -> NDArray[np.uint32]:
        """Indices into `labels["materials"]`."""
        return _present(self._core.material_ids, "ids")

    @property
    def class_ids(self) -> NDArray[np.uint32]:
        """Indices into `labels["classes"]`."""
        return _present(self._core.class_ids, "ids")

    @cached_property
    def labels(self) -> dict[str, Any]:
        """As NAME.labels.json: the camera, and with ids the names and the objects with their boxes and poses."""
        return dict(json.loads(self._core.labels_json()))

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes `display` as .png or .jpg, or `radiance` as .exr or .pfm, and any data as `dapple render` does."""
        self._core.write(file)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        pixels = self.radiance if self._core.display is None else self.display
        return np.array(pixels, dtype) if copy else np.asarray(pixels, dtype)

    def _repr_png_(self) -> bytes | None:
        return None if self._core.display is None else self._core.png()

    def __repr__(self) -> str:
        return "<dapple.Picture {}x{}>".format(*self.size)
