"""Dapple, a real-time hybrid ray-tracing renderer.

import dapple

renderer = dapple.Renderer(dapple.load("examples/courtyard.toml"))
renderer.render().save("courtyard.png")
"""

from ._core import Device, Error, Light, Material, Projection, devices, read_channels
from ._core import version as __version__
from .camera import Camera
from .picture import Picture
from .renderer import Hits, Renderer, View
from .scene import Node, Scene, load, translation
from .settings import Settings
from .sound import ImpulseResponse, Recording

__all__ = [
    "Camera",
    "Device",
    "Error",
    "Hits",
    "ImpulseResponse",
    "Light",
    "Material",
    "Node",
    "Picture",
    "Projection",
    "Recording",
    "Renderer",
    "Scene",
    "Settings",
    "View",
    "__version__",
    "devices",
    "load",
    "read_channels",
    "translation",
]
