"""A scene as SVG."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from io import BytesIO

from .palette import PAPER
from .scene import Box, Label, Line, Outline, Polygon, Scene, Shape
from .words import printable


def svg_of(scene: Scene) -> str:
    width, height = round(scene.width), round(scene.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="system-ui, sans-serif" stroke-linecap="round" stroke-linejoin="round">\n'
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>\n' + "\n".join(_elements(scene)) + "\n</svg>\n"
    )


def _elements(scene: Scene) -> Iterator[str]:
    yield from map(_element, scene.shapes)
    for x, y, part in scene.parts:
        yield f'<g transform="translate({x:.0f} {y:.0f})">'
        yield from _elements(part)
        yield "</g>"


def _stroke(color: str, thickness: float) -> str:
    return f'stroke="{color}" stroke-width="{thickness:.3g}"'


def _element(shape: Shape) -> str:
    if isinstance(shape, Polygon):
        corners, look = " ".join(f"{x:.5g},{y:.5g}" for x, y in shape.corners), _stroke(shape.stroke, shape.thickness)
        return f'<polygon points="{corners}" fill="{shape.fill}" {look}/>'
    if isinstance(shape, Outline):
        path = "".join(f"M{x:.5g} {y:.5g}L{to_x:.5g} {to_y:.5g}" for (x, y), (to_x, to_y) in shape.strokes)
        return f'<path d="{path}" {_stroke(shape.stroke, shape.thickness)}/>'
    if isinstance(shape, Line):
        return _element(Outline([((shape.x, shape.y), (shape.to_x, shape.to_y))], shape.stroke, shape.thickness))
    at = f'x="{shape.x:.5g}" y="{shape.y:.5g}"'
    if isinstance(shape, Box):
        stroke = f" {_stroke(shape.stroke, shape.thickness)}" if shape.stroke else ""
        corners = f' rx="{shape.radius:.4g}"' if shape.radius else ' shape-rendering="crispEdges"'
        size = f'width="{shape.width:.5g}" height="{shape.height:.5g}"'
        return f'<rect {at} {size} fill="{shape.fill or "none"}"{corners}{stroke}/>'
    if isinstance(shape, Label):
        look = f'dy=".35em" font-size="{shape.size:.3g}" fill="{shape.fill}" text-anchor="{shape.anchor}"'
        return f"<text {at} {look}>{escape(printable(shape.text))}</text>"
    from PIL import Image

    Image.fromarray(shape.rgb).save(png := BytesIO(), "PNG")
    size = f'width="{shape.rgb.shape[1] * shape.scale:.5g}" height="{len(shape.rgb) * shape.scale:.5g}"'
    data = b64encode(png.getvalue()).decode()
    return f'<image {at} {size} style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>'
