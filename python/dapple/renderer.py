from __future__ import annotations

import math
import os
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import matrix, shaped, triple
from ._core import Device, Error, Light, Material
from .camera import Camera
from .picture import Picture
from .scene import Key, Scene, index_of
from .settings import Settings, Value
from .sound import ImpulseResponse, Recording

Background = Literal["transparent"] | Sequence[float] | None
Names = str | Iterable[str]

USUAL_SIZE = (960, 540)
SETTLING_FRAMES = 16


@dataclass
class View:
    """A camera, and what is different in the scene for this view alone."""

    camera: Camera | Key | None = None
    size: tuple[int, int] | None = None
    time: float = 0
    transforms: Mapping[Any, ArrayLike] = field(default_factory=dict)
    """Of nodes, by name or index, each in its parent."""
    materials: Mapping[Any, Material] = field(default_factory=dict)
    lights: Mapping[Any, Light] = field(default_factory=dict)
    toward_sun: ArrayLike | None = None
    environment_intensity: float | None = None
    environment_rotation: float | None = None
    """Degrees."""


class Hits(NamedTuple):
    """An entry for each ray. A miss has an infinite distance, a point of NaN and indices of -1."""

    distance: NDArray[np.float64]
    point: NDArray[np.float64]
    node: NDArray[np.int32]
    copy: NDArray[np.int32]
    primitive: NDArray[np.int32]
    triangle: NDArray[np.int32]
    material: NDArray[np.int32]


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _options(outputs: Names, classes: Mapping[str, Names] | None, shadow_catchers: Names) -> _core.OutputOptions:
    options = _core.OutputOptions()
    for name in _listed(outputs):
        options.add(name)
    for name, patterns in (classes or {}).items():
        options.add("ids")
        for pattern in _listed(patterns):
            options.add_class(name, pattern)
    options.shadow_catchers = _listed(shadow_catchers)
    return options


def _release(scene: Scene) -> None:
    with scene._lock:
        scene._renderer = None


class Renderer:
    """Renders one scene on one device: "auto", "gpu", "cpu", or a place in `devices()`.

    A setting takes its value from the preset, then from the scene's file, then from `settings`. Other threads run
    while it renders, and calls from several threads take turns.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        device: str | int = "auto",
        preset: str = "balanced",
        settings: Mapping[str, Value] | None = None,
    ) -> None:
        self.scene = scene
        self.settings = Settings(preset)
        self.settings.update(dict(scene._core.settings))
        self.settings.update(settings or {})
        with scene._alone():
            if scene._renderer is not None:
                raise Error("the scene has a renderer already: close() that one, or load the scene again")
            renderer = _core.Renderer(str(device), os.environ.get("DAPPLE_VALIDATION") == "1")
            renderer.set_scene(scene._core, self.settings._core)
            scene._renderer = renderer
        self.device: Device = renderer.device
        self._has_history = False
        self._framing: tuple[tuple[int, int], Camera] | None = None
        self._closer = weakref.finalize(self, _release, scene)

    def close(self) -> None:
        """Frees the device. The scene keeps its edits, and can be given to another renderer."""
        with self.scene._alone():
            self._closer()

    def __enter__(self) -> Renderer:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def _open(self) -> Scene:
        if not self._closer.alive:
            raise Error("the renderer is closed")
        return self.scene

    def _camera(self, camera: Camera | Key | None, time: float, size: tuple[int, int]) -> Camera:
        if isinstance(camera, Camera):
            return camera
        if camera is not None or self.scene._core.camera_nodes():
            return self.scene.camera(camera, time)
        # Framing reads every vertex, and a view that followed each edit would not hold still.
        if self._framing is None or self._framing[0] != size:
            self._framing = size, self.scene.camera(None, time, size)
        return self._framing[1]

    def _frame(
        self, camera: Camera | Key | None, size: tuple[int, int] | None, time: float, background: Background
    ) -> _core.Frame:
        if size is not None and (len(size) != 2 or min(size) < 1):
            raise Error(f"a size is a width and a height from 1 up, not {size}")
        if isinstance(background, str) and background != "transparent":
            raise Error(f"a background is an RGB radiance or 'transparent', not {background!r}")
        chosen = self._camera(camera, time, size or USUAL_SIZE)
        lens = chosen._intrinsics
        color = None if background is None or isinstance(background, str) else triple("a background", background)
        pixels = size or (lens.size if lens else USUAL_SIZE)
        return _core.Frame(pixels, chosen._viewpoint, lens, time, color, isinstance(background, str))

    def render(
        self,
        camera: Camera | Key | None = None,
        size: tuple[int, int] | None = None,
        *,
        time: float = 0,
        outputs: Names = "display",
        background: Background = None,
        classes: Mapping[str, Names] | None = None,
        shadow_catchers: Names = (),
        cut: bool = False,
        settle: int | None = None,
        fps: float = 30,
    ) -> Picture:
        """The next frame of a sequence, which builds on those before it; or in mode "reference" a path-traced one.

        `size` is (width, height). `outputs` are among "display", "radiance", "depth", "normal", "albedo", "motion" and
        "ids". `classes` maps each class's name to patterns of node names. `cut` forgets earlier frames: use it when
        the camera jumps. `settle` frames are rendered in all: by default 16 at first and after a cut, and otherwise 1.
        """
        options = _options(outputs, classes, shadow_catchers)
        frame = self._frame(camera, size, time, "transparent" if options.shadow_catchers else background)
        if (settle is not None and settle < 1) or not fps > 0:
            raise Error("`settle` must be 1 or more, and `fps` above 0")
        frame.interval = 1 / fps
        frame.radiance_only = not options.display
        with self._open()._live() as renderer:
            frame.cut = cut or not self._has_history
            is_realtime = self.settings["mode"] == "realtime"
            for _ in range((settle or (SETTLING_FRAMES if frame.cut else 1)) if is_realtime else 1):
                renderer.render(frame, self.settings._core)
                frame.cut = False
            self._has_history = True
            return Picture(renderer.outputs(options))

    def _request(self, view: View | Camera, size: tuple[int, int] | None, background: Background) -> _core.ViewRequest:
        if isinstance(view, Camera):
            view = View(view)
        scene = self.scene._core
        request = _core.ViewRequest(self._frame(view.camera, view.size or size, view.time, background))
        for node, transform in view.transforms.items():
            request.move(index_of(node, scene.find_node), matrix(transform))
        request.materials = [(index_of(key, scene.find_material), value) for key, value in view.materials.items()]
        request.lights = [(index_of(key, scene.find_light), value) for key, value in view.lights.items()]
        request.toward_sun = None if view.toward_sun is None else triple("toward_sun", view.toward_sun)
        request.environment_intensity = view.environment_intensity
        if view.environment_rotation is not None:
            request.environment_rotation = math.radians(view.environment_rotation)
        return request

    def render_views(
        self,
        views: Iterable[View | Camera] | str | os.PathLike[str],
        size: tuple[int, int] | None = None,
        *,
        outputs: Names = "display",
        background: Background = None,
        classes: Mapping[str, Names] | None = None,
        shadow_catchers: Names = (),
        each: Callable[[int, Picture], object] | None = None,
    ) -> list[Picture]:
        """Unrelated views, from a list or a JSON file. Each is clean by itself, and the scene is left as it was.

        With `each`, pictures are handed to it as they arrive, with their places in the list, and none is kept.
        """
        options = _options(outputs, classes, shadow_catchers)
        background = "transparent" if options.shadow_catchers else background
        pictures: list[Picture] = []
        receive = each or (lambda _, picture: pictures.append(picture))

        def hand_over(index: int, finished: _core.Outputs) -> None:
            receive(index, Picture(finished))

        with self._open()._lock:
            if isinstance(views, str | os.PathLike):
                requests = _core.read_views(views, self.scene._core, self._frame(None, size, 0, background))
            else:
                requests = [self._request(view, size, background) for view in views]
            with self.scene._live() as renderer:
                self._has_history = False
                renderer.render_views(requests, self.settings._core, options, hand_over)
        return pictures

    def cast(self, origins: ArrayLike, directions: ArrayLike, reach: ArrayLike = math.inf) -> Hits:
        """Where rays first meet the scene as the last frame showed it. One origin or reach serves all rays."""
        ways = shaped("directions", directions, np.float64, -1, 3)
        rays = np.empty((len(ways), 7))
        rays[:, :3], rays[:, 3:6], rays[:, 6] = origins, ways, reach
        with self._open()._live() as renderer:
            distances, points, things = renderer.cast(rays)
        return Hits(distances, points, *things.T)

    def listen(
        self,
        seconds: float,
        listener: Camera | Key | Callable[[float], Camera] | None = None,
        *,
        start: float = 0,
        sample_rate: int = 48000,
    ) -> Recording:
        """The scene's sound, as a camera hears it. `listener` may be a function of the time."""

        def viewpoint_at(time: float) -> _core.Viewpoint:
            return (listener(time) if callable(listener) else self._camera(listener, time, USUAL_SIZE))._viewpoint

        with self._open()._live() as renderer:
            self._has_history = False
            samples = _core.record_sound(renderer, viewpoint_at, start, seconds, sample_rate, self.settings._core)
        return Recording(samples, sample_rate)

    def impulse_response(
        self, source: ArrayLike, listener: Camera | Key | None = None, *, time: float = 0, sample_rate: int = 48000
    ) -> ImpulseResponse:
        """What the listener hears of a click at this point."""
        frame = self._frame(listener, None, time, None)
        with self._open()._live() as renderer:
            self._has_history = False
            samples, seconds, bands = _core.impulse_response(
                renderer, frame, triple("a source", source), sample_rate, self.settings._core
            )
        return ImpulseResponse(Recording(samples, sample_rate), seconds, dict(bands))

    def pass_times(self) -> dict[str, float]:
        """Milliseconds that each pass of the last frame took."""
        with self._open()._live() as renderer:
            return renderer.pass_times()
