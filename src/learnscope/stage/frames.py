"""Panels as the bytes that the painter reads. What the page already has is not sent again.

A frame is the length of a JSON header (4 bytes), the header, and then the arrays that the header
points into. Header and arrays are padded to multiples of 8 bytes.
"""

import json
import struct
from dataclasses import asdict
from typing import Any

import numpy as np

from learnscope.core.scene import Layer, Panel, Scene, Tip

Packed = tuple[dict[str, Any], dict[str, bytes]]  # a layer's plain fields, and its arrays


class FrameWriter:
    """One for each connection, since it remembers what that page was sent."""

    def __init__(self) -> None:
        self._outlines: dict[str, Any] = {}
        self._layers: dict[str, dict[str, Packed]] = {}

    def frame(self, panels: dict[str, Panel]) -> bytes:
        header, body = {}, bytearray()
        for name, panel in panels.items():
            outline = _outline(panel)
            known = self._layers.get(name, {})
            layers = {key: _pack(layer) for key, layer in panel.layers.items()} if isinstance(panel, Scene) else {}
            news = {key: _append(layer, body) for key, layer in layers.items() if layer != known.get(key)}
            if news or outline != self._outlines.get(name):
                header[name] = outline | {"news": news}
            self._outlines[name], self._layers[name] = outline, layers
        text = json.dumps(header, allow_nan=False).encode()
        text += b" " * (-(4 + len(text)) % 8)
        return b"".join([struct.pack("<I", len(text)), text, body])


def _outline(panel: Panel) -> dict[str, Any]:
    if isinstance(panel, Tip):
        return vars(panel)
    if not isinstance(panel, Scene):
        return {"blocks": [vars(block) for block in panel]}
    return {
        **{
            name: value
            for name, value in vars(panel).items()
            if name not in ("spots", "tell", "click", "swipe", "scrub")
        },
        "x": vars(panel.x),
        "y": vars(panel.y),
        "layers": list(panel.layers),
        "legend": [vars(key) for key in panel.legend],
        "color_bar": panel.color_bar and asdict(panel.color_bar),
    }


def _pack(layer: Layer) -> Packed:
    fields: dict[str, Any] = {"kind": type(layer).__name__.lower()}
    arrays = {}
    for name, value in vars(layer).items():
        if not isinstance(value, np.ndarray):
            fields[name] = value
        elif name == "pixels":
            arrays[name], fields["size"] = value.tobytes(), value.shape[:-1]
        else:
            arrays[name] = value.astype("<f8", copy=False).tobytes()
    return fields, arrays


def _append(layer: Packed, body: bytearray) -> dict[str, Any]:
    fields, arrays = layer
    places = {}
    for name, content in arrays.items():
        places[name] = (len(body), len(content))
        body += content + bytes(-len(content) % 8)
    return fields | {"arrays": places}
