"""A scene as SVG."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from io import BytesIO

from .palette import PAPER
from .scene import Box, Label, Line, Outline, Pixels, Polygon, Scene, Shape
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
        corners = " ".join(f"{x:.5g},{y:.5g}" for x, y in shape.corners)
        return f'<polygon points="{corners}" fill="{shape.fill}" {_stroke(shape.stroke, shape.thickness)}/>'
    if isinstance(shape, Outline):
        return _path(shape)
    if isinstance(shape, Line):
        return _path(Outline([((shape.x, shape.y), (shape.to_x, shape.to_y))], shape.stroke, shape.thickness))
    if isinstance(shape, Box):
        return _rect(shape)
    if isinstance(shape, Label):
        return _text(shape)
    return _image(shape)


def _at(shape: Box | Label | Pixels) -> str:
    return f'x="{shape.x:.5g}" y="{shape.y:.5g}"'


def _path(outline: Outline) -> str:
    path = "".join(f"M{x:.5g} {y:.5g}L{to_x:.5g} {to_y:.5g}" for (x, y), (to_x, to_y) in outline.strokes)
    return f'<path d="{path}" {_stroke(outline.stroke, outline.thickness)}/>'


def _rect(box: Box) -> str:
    stroke = f" {_stroke(box.stroke, box.thickness)}" if box.stroke else ""
    corners = f' rx="{box.radius:.4g}"' if box.radius else ' shape-rendering="crispEdges"'
    size = f'width="{box.width:.5g}" height="{box.height:.5g}"'
    return f'<rect {_at(box)} {size} fill="{box.fill or "none"}"{corners}{stroke}/>'


def _text(label: Label) -> str:
    style = f'dy=".35em" font-size="{label.size:.3g}" fill="{label.fill}" text-anchor="{label.anchor}"'
    return f"<text {_at(label)} {style}>{escape(printable(label.text))}</text>"


def _image(pixels: Pixels) -> str:
    from PIL import Image

    png = BytesIO()
    Image.fromarray(pixels.rgb).save(png, "PNG")
    data = b64encode(png.getvalue()).decode()
    size = f'width="{pixels.rgb.shape[1] * pixels.scale:.5g}" height="{len(pixels.rgb) * pixels.scale:.5g}"'
    return f'<image {_at(pixels)} {size} style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>'
