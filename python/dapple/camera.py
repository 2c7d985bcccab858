from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import matrix, shaped, triple
from ._core import Error, Projection


class Camera:
    """A place and a lens. In its own axes it looks along -Z with +Y up, as in glTF."""

    def __init__(self, world_from_camera: ArrayLike | None = None, projection: Projection | None = None) -> None:
        self._viewpoint = _core.Viewpoint(matrix(world_from_camera))
        self._viewpoint.projection = projection or Projection()
        self._intrinsics: _core.Intrinsics | None = None

    @classmethod
    def _at(cls, viewpoint: _core.Viewpoint) -> Camera:
        camera = cls.__new__(cls)
        camera._viewpoint = viewpoint
        camera._intrinsics = None
        return camera

    @classmethod
    def look_at(cls, position: ArrayLike, target: ArrayLike, fov: float = 40) -> Camera:
        """With +Y up. `fov` is vertical, in degrees."""
        return cls._at(_core.look_at(triple("a position", position), triple("a target", target), math.radians(fov)))

    @classmethod
    def opencv(
        cls,
        camera_matrix: ArrayLike,
        size: tuple[int, int],
        camera_from_world: ArrayLike | None = None,
        distortion: ArrayLike = (),
    ) -> Camera:
        """From OpenCV's K, (width, height), [R | t] as 3x4 or 4x4, and 4, 5 or 8 coefficients of distortion.

        The centre of the top left pixel is at (0, 0). The camera looks along +Z, with +Y down.
        """
        k = shaped("the camera matrix", camera_matrix, np.float64, 3, 3)
        if k[0, 1] != 0 or k[1, 0] != 0 or k[2].tolist() != [0, 0, 1]:
            raise Error("the camera matrix must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
        coefficients = np.asarray(distortion, np.float64).ravel().tolist()
        if len(coefficients) not in (0, 4, 5, 8):
            raise Error(f"distortion has 4, 5 or 8 numbers (k1, k2, p1, p2, k3, k4, k5, k6), not {len(coefficients)}")
        if camera_from_world is not None and np.shape(camera_from_world) == (3, 4):
            camera_from_world = np.vstack([camera_from_world, [0, 0, 0, 1]])
        camera = cls._at(_core.opencv_viewpoint(matrix(camera_from_world)))
        padded = coefficients + [0.0] * (8 - len(coefficients))
        camera._intrinsics = _core.Intrinsics(size, k[0, 0], k[1, 1], k[0, 2], k[1, 2], padded)
        return camera

    @property
    def projection(self) -> Projection:
        """Changes to it hold. A camera from `opencv` heeds only its `near`."""
        return self._viewpoint.projection

    @property
    def world_from_camera(self) -> NDArray[np.float64]:
        return self._viewpoint.world_from_camera

    @property
    def camera_from_world(self) -> NDArray[np.float64]:
        """In OpenCV's axes."""
        return self._viewpoint.camera_from_world
