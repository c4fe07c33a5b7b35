"""A scene as SVG."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from io import BytesIO

from .palette import PAPER
from .scene import Box, Label, Line, Scene, Shape
from .words import printable


def svg_of(scene: Scene) -> str:
    width, height = round(scene.width), round(scene.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="system-ui, sans-serif" stroke-linecap="round">\n'
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>\n' + "\n".join(_elements(scene)) + "\n</svg>\n"
    )


def _elements(scene: Scene) -> Iterator[str]:
    yield from map(_element, scene.shapes)
    for x, y, part in scene.parts:
        yield f'<g transform="translate({x:.0f} {y:.0f})">'
        yield from _elements(part)
        yield "</g>"


def _element(shape: Shape) -> str:
    at = f'x="{shape.x:.5g}" y="{shape.y:.5g}"'
    if isinstance(shape, Box):
        stroke = f' stroke="{shape.stroke}" stroke-width="{shape.thickness:.3g}"' if shape.stroke else ""
        corners = f' rx="{shape.radius:.4g}"' if shape.radius else ' shape-rendering="crispEdges"'
        size = f'width="{shape.width:.5g}" height="{shape.height:.5g}"'
        return f'<rect {at} {size} fill="{shape.fill or "none"}"{corners}{stroke}/>'
    if isinstance(shape, Line):
        path = f"M{shape.x:.5g} {shape.y:.5g}L{shape.to_x:.5g} {shape.to_y:.5g}"
        return f'<path d="{path}" stroke="{shape.stroke}" stroke-width="{shape.thickness:.3g}"/>'
    if isinstance(shape, Label):
        look = f'dy=".35em" font-size="{shape.size:.3g}" fill="{shape.fill}" text-anchor="{shape.anchor}"'
        return f"<text {at} {look}>{escape(printable(shape.text))}</text>"
    from PIL import Image

    Image.fromarray(shape.rgb).save(png := BytesIO(), "PNG")
    size = f'width="{shape.rgb.shape[1] * shape.scale:.5g}" height="{len(shape.rgb) * shape.scale:.5g}"'
    data = b64encode(png.getvalue()).decode()
    return f'<image {at} {size} style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>'
