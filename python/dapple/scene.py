from __future__ import annotations

import math
import operator
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import indices, matrix, shaped, texels, triple, with_alpha
from ._core import Error, Light, Material
from .camera import Camera

Key = int | str
"""An index, or a name."""


def index_of(key: Key, find: Callable[[str], int]) -> int:
    return find(key) if isinstance(key, str) else operator.index(key)


def translation(x: float, y: float, z: float) -> NDArray[np.float64]:
    result = np.eye(4)
    result[:3, 3] = x, y, z
    return result


class Node(NamedTuple):
    """Indices, or -1 for none."""

    id: int
    parent: int
    mesh: int
    skin: int
    light: int


class Scene:
    """What is drawn: metres, with +Y up. Transforms are 4x4 matrices that act on column vectors.

    The `add_` methods work at any time. The `set_` and `remove_` methods need the scene to have a renderer, and show
    from its next frame. A bad value raises `Error` and changes nothing.
    """

    def __init__(self) -> None:
        self._core = _core.Scene()
        self._renderer: _core.Renderer | None = None
        self._lock = threading.RLock()
        self._is_busy = False

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Other threads run while a frame is rendered, and must wait to touch the scene."""
        with self._lock:
            if self._is_busy:
                raise Error(
                    "neither the scene nor its renderer can be used from within a function that the renderer calls"
                )
            self._is_busy = True
            try:
                yield
            finally:
                self._is_busy = False

    @contextmanager
    def _live(self) -> Iterator[_core.Renderer]:
        with self._alone():
            if self._renderer is None:
                raise Error("this needs an open renderer: make a Renderer of the scene first")
            yield self._renderer

    @property
    def _builder(self) -> _core.Scene | _core.Renderer:
        return self._renderer or self._core

    @property
    def node_names(self) -> list[str]:
        with self._lock:
            return self._core.node_names()

    @property
    def material_names(self) -> list[str]:
        with self._lock:
            return self._core.material_names()

    @property
    def light_names(self) -> list[str]:
        with self._lock:
            return self._core.light_names()

    @property
    def duration(self) -> float:
        """Seconds until the last key of the playing animation."""
        return self._core.duration()

    def node(self, node: Key) -> Node:
        with self._lock:
            index = index_of(node, self._core.find_node)
            return Node(index, *self._core.links(index))

    def material(self, material: Key) -> Material:
        """A copy."""
        with self._lock:
            return self._core.material(index_of(material, self._core.find_material))

    def light(self, light: Key) -> Light:
        """A copy."""
        with self._lock:
            return self._core.light(index_of(light, self._core.find_light))

    def joints(self, skin: int) -> list[int]:
        """Nodes, in the order that `set_pose` takes."""
        return self._core.joints(skin)

    def vertices(self, mesh: int, primitive: int = 0) -> NDArray[np.float32]:
        """A copy of the positions."""
        with self._lock:
            return self._core.vertices(mesh, primitive)

    def camera(self, camera: Key | None = None, time: float = 0, size: tuple[int, int] = (960, 540)) -> Camera:
        """By its node's name or its place among the cameras. Default: the first, else a view that frames the scene."""
        with self._lock:
            if isinstance(camera, str):
                return Camera._at(self._core.viewpoint(self._core.find_node(camera), time))
            nodes = self._core.camera_nodes()
            if camera is None and not nodes:
                return Camera._at(self._core.framing(time, size))
            if not 0 <= (camera or 0) < len(nodes):
                raise Error(f"there is no camera {camera}: the scene has {len(nodes)}")
            return Camera._at(self._core.viewpoint(nodes[camera or 0], time))

    def add_image(self, pixels: ArrayLike) -> int:
        """From uint8 of shape (height, width, 3 or 4), top row first."""
        image = _core.Image(texels(pixels))
        with self._alone():
            return self._builder.add_image(image)

    def add_material(self, material: Material) -> int:
        with self._alone():
            return self._builder.add_material(material)

    def add_mesh(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        material: Key,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        morph_targets: Sequence[ArrayLike] = (),
    ) -> int:
        """Triangles are counter-clockwise from the front. A mesh is not drawn until it has an instance."""
        with self._alone():
            mesh = _core.Mesh(
                shaped("positions", positions, np.float32, -1, 3),
                indices(triangles),
                index_of(material, self._core.find_material),
                shaped("normals", normals, np.float32, -1, 3),
                shaped("uvs", uvs, np.float32, -1, 2),
                shaped("colors", None if colors is None else with_alpha(np.asarray(colors), 1), np.float32, -1, 4),
                [shaped("a morph target", target, np.float32, -1, 3) for target in morph_targets],
            )
            return self._builder.add_mesh(mesh)

    def add_instance(self, mesh: int, transform: ArrayLike | None = None, name: str = "") -> int:
        """Returns its node."""
        with self._alone():
            return self._builder.add_instance(mesh, matrix(transform), name)

    def add_light(self, light: Light, transform: ArrayLike | None = None) -> int:
        """Returns its node."""
        with self._alone():
            return self._builder.add_light(light, matrix(transform))

    def set_environment(
        self, source: str | os.PathLike[str] | ArrayLike, intensity: float = 1, rotation: float = 0
    ) -> None:
        """Takes "sky", a map's file, a map of shape (height, width, 3 or 4), or one RGB radiance. At any time.

        `rotation` turns a map counter-clockwise, in degrees.
        """
        if isinstance(source, str | os.PathLike):
            environment = _core.Environment.sky() if source == "sky" else _core.Environment.read(source)
        elif np.ndim(source) == 1:
            environment = _core.Environment.constant(triple("a radiance", source))
        else:
            environment = _core.Environment.map(
                shaped("a map", with_alpha(np.asarray(source), 1), np.float32, -1, -1, 4)
            )
        environment.intensity = intensity
        environment.rotation = math.radians(rotation)
        with self._alone():
            self._builder.set_environment(environment)

    def adjust_environment(
        self, *, intensity: float | None = None, rotation: float | None = None, toward_sun: ArrayLike | None = None
    ) -> None:
        """Without uploading a map again. `rotation` is in degrees."""
        with self._live() as renderer:
            if intensity is not None:
                renderer.set_environment_intensity(intensity)
            if rotation is not None:
                renderer.set_environment_rotation(math.radians(rotation))
            if toward_sun is not None:
                renderer.set_sun(triple("toward_sun", toward_sun))

    def world_from_node(self, node: Key) -> NDArray[np.float64]:
        """At the time of the last frame, with all edits so far."""
        with self._live() as renderer:
            return renderer.world_from_node(index_of(node, self._core.find_node))

    def set_transform(self, node: Key, parent_from_node: ArrayLike) -> None:
        with self._live() as renderer:
            renderer.set_transform(index_of(node, self._core.find_node), matrix(parent_from_node))

    def make_movable(self, nodes: Sequence[Key]) -> None:
        """Says ahead that these nodes will move, so that the ray-tracing world is built again only once."""
        with self._live() as renderer:
            renderer.make_movable([index_of(node, self._core.find_node) for node in nodes])

    def set_material(self, material: Key, value: Material) -> None:
        with self._live() as renderer:
            renderer.set_material(index_of(material, self._core.find_material), value)

    def set_light(self, light: Key, value: Light) -> None:
        with self._live() as renderer:
            renderer.set_light(index_of(light, self._core.find_light), value)

    def set_pose(self, skin: int, parent_from_joint: ArrayLike) -> None:
        """A matrix for each of `joints(skin)`."""
        with self._live() as renderer:
            renderer.set_pose(skin, shaped("a pose", parent_from_joint, np.float64, -1, 4, 4))

    def set_morph_weights(self, node: Key, weights: ArrayLike) -> None:
        with self._live() as renderer:
            renderer.set_morph_weights(index_of(node, self._core.find_node), shaped("weights", weights, np.float32, -1))

    def set_vertices(
        self, mesh: int, positions: ArrayLike, normals: ArrayLike | None = None, primitive: int = 0
    ) -> None:
        """As many as it has. Without normals, it keeps its own."""
        with self._live() as renderer:
            renderer.set_vertices(
                mesh,
                primitive,
                shaped("positions", positions, np.float32, -1, 3),
                shaped("normals", normals, np.float32, -1, 3),
            )

    def set_image(self, image: int, pixels: ArrayLike) -> None:
        with self._live() as renderer:
            renderer.set_image(image, _core.Image(texels(pixels)))

    def set_mesh_material(self, mesh: int, material: Key, primitive: int = 0) -> None:
        with self._live() as renderer:
            renderer.assign_material(mesh, primitive, index_of(material, self._core.find_material))

    def remove_node(self, node: Key) -> None:
        """Takes away the meshes and lights of the node and of all below it. Its index may be given out again."""
        with self._live() as renderer:
            renderer.remove_node(index_of(node, self._core.find_node))

    def remove_material(self, material: Key) -> None:
        with self._live() as renderer:
            renderer.remove_material(index_of(material, self._core.find_material))


def load(
    file: str | os.PathLike[str], *, scene: Key | None = None, animation: Key | None = None, variant: Key | None = None
) -> Scene:
    """Reads a model or a .toml scene file."""
    choices = [None if choice is None else str(choice) for choice in (scene, animation, variant)]
    loaded = Scene()
    loaded._core = _core.load_scene(file, *choices)
    return loaded
