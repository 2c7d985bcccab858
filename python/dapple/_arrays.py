"""Arguments as the arrays that C++ reads. One that has the right type and order already is not copied."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core import Error

Number = TypeVar("Number", bound=np.generic)


def shaped(name: str, values: ArrayLike | None, kind: type[Number], *shape: int) -> NDArray[Number]:
    """A side of -1 may have any length. None gives an empty array."""
    if values is None:
        return np.empty([max(side, 0) for side in shape], kind)
    array = np.ascontiguousarray(values, kind)
    if array.ndim != len(shape) or any(side not in (-1, has) for side, has in zip(shape, array.shape, strict=True)):
        wanted = ", ".join("n" if side < 0 else str(side) for side in shape)
        raise Error(f"{name} must have the shape ({wanted}), not {array.shape}")
    return array


def matrix(values: ArrayLike | None) -> NDArray[np.float64]:
    return np.eye(4) if values is None else shaped("a transform", values, np.float64, 4, 4)


def triple(name: str, values: ArrayLike) -> list[float]:
    return [float(number) for number in shaped(name, values, np.float64, 3)]


def indices(triangles: ArrayLike) -> NDArray[np.uint32]:
    array = np.asarray(triangles)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() > np.iinfo(np.uint32).max):
        raise Error("triangles must be whole numbers from 0 up")
    return shaped("triangles", array, np.uint32, -1, 3)


def with_alpha(array: NDArray[Any], opaque: float) -> NDArray[Any]:
    if array.shape[-1:] != (3,):
        return array
    return np.concatenate([array, np.full((*array.shape[:-1], 1), opaque, array.dtype)], axis=-1)


def texels(pixels: ArrayLike) -> NDArray[np.uint8]:
    array = np.asarray(pixels)
    if array.dtype != np.uint8:
        raise Error(f"an image must be uint8, not {array.dtype}")
    return shaped("an image", with_alpha(array, 255), np.uint8, -1, -1, 4)
