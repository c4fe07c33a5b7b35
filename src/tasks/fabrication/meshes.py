"""An STL to print: a watertight body for each piece and for the tray, side by side on the bed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from operator import add

import numpy as np
from manifold3d import CrossSection, Manifold, OpType

from ...core.errors import InputError, warn
from ...core.fields import Position
from .kit import Kit, Part, grown, layers_of, shelved
from .measures import millimeters

_LEAST_GAP = 0.004  # so that cells that meet only at an edge never share its vertices
_FLOOR = 2.0  # of the tray, in millimeters
_ENGRAVED = 0.6  # the depth of a label in that floor
_SEGMENTS = 24  # round a sphere
_ROD = 0.2  # the radius of what joins two spheres, in cells


def write(kit: Kit, thickness: float | None) -> str:
    if thickness is not None:
        thickness = millimeters(thickness, 0.2, 1000, "thickness")
        _check_is_flat(kit)
    if any(color for part in kit.parts for color in part.colors.values()):
        warn("a mesh has no colors; `xomino draw` shows how to paint the pieces")
    by_name = {part.name: part for part in kit.parts}
    made = {name: _body(kit, part, thickness) for name, part in by_name.items()}
    bodies = [*_tray(kit, thickness), *(made[part.name] for part in kit.parts)]
    if not bodies:
        raise InputError("there is nothing to print")
    boxes = np.array([body.bounding_box() for body in bodies])
    shifts = np.column_stack([shelved(boxes[:, [0, 1, 3, 4]].tolist()), -boxes[:, 2]])
    shifts[:, 1] -= (boxes[:, 1] + shifts[:, 1]).min()
    facets = (facet for body, shift in zip(bodies, shifts, strict=True) for facet in _facets(body, shift))
    return "".join(["solid xomino\n", *facets, "endsolid xomino\n"])


def _check_is_flat(kit: Kit) -> None:
    """Refuses a thickness where the parts would then no longer fit."""
    if kit.grid.is_round or not kit.grid.is_layered:
        raise InputError(f"{kit.grid.cell_name} are not flat, so `cell` sets their whole size", "thickness")
    board = map(tuple, np.argwhere(kit.layout.cells).tolist())
    if any(len(layers_of(cells)) > 1 for cells in (board, *(part.colors for part in kit.parts))):
        raise InputError("this is for a flat puzzle; a solid fits only if each layer is one `cell` thick", "thickness")


def _body(kit: Kit, part: Part, thickness: float | None) -> Manifold:
    if thickness is not None:
        return _slab(grown(kit.section(part.colors), -max(kit.gap, _LEAST_GAP) / 2), 0, thickness)
    if kit.grid.is_round:
        return _spheres(kit, part)
    return _prisms(kit, part) if kit.grid.is_layered else _polyhedra(kit, part)


def _polyhedra(kit: Kit, part: Part) -> Manifold:
    """A piece of convex cells, with every face set back by half the gap.

    The cells round the piece are grown by that much, and cut from it. Its own are grown too, so that they overlap and
    leave no cracks.
    """
    grid = kit.grid
    own = part.colors.keys()
    around = {tuple(map(add, cell, step)) for cell in own for step in grid.corner_steps(grid.phase(cell))} - own
    bead = _bead(kit, max(kit.gap, _LEAST_GAP) / 2)

    def swollen(cells: Iterable[Position], by: np.ndarray) -> Manifold:
        hulls = [Manifold.hull_points((kit.vertices(cell)[:, None] + by).reshape(-1, 3)) for cell in sorted(cells)]
        return Manifold.batch_boolean(hulls, OpType.Add)

    return swollen(own, bead) - swollen(around, bead)


def _bead(kit: Kit, radius: float) -> np.ndarray:
    """The vertices of the solid round the origin that has a face at this distance for each face of the grid's cells."""
    bead = Manifold.cube((4 * radius,) * 3, center=True)
    for phase in range(kit.grid.phase_count):
        for first, second, third in combinations(kit.vertices(kit.grid.cell_of_phase(phase)), 3):
            normal = np.cross(second - first, third - first)
            bead = bead.trim_by_plane(tuple(normal), -radius).trim_by_plane(tuple(-normal), -radius)
    return np.array(bead.simplify(radius / 100).to_mesh64().vert_properties)[:, :3]


def _prisms(kit: Kit, part: Part) -> Manifold:
    """A piece of prisms, with every face set back by half the gap. Two layers are joined where both have a cell."""
    back = max(kit.gap, _LEAST_GAP) / 2
    height = kit.cell
    sections = [grown(kit.section(cells), -back) for cells in layers_of(part.colors)]
    slabs = [_slab(section, z * height + back, (z + 1) * height - back) for z, section in enumerate(sections)]
    for z, (lower, upper) in enumerate(pairwise(sections), 1):
        slabs.append(_slab(lower ^ upper, (z - 0.5) * height, (z + 0.5) * height))  # ^ is intersection
    return Manifold.batch_boolean(slabs, OpType.Add)


def _slab(section: CrossSection, bottom: float, top: float) -> Manifold:
    return Manifold.extrude(section, top - bottom).translate((0, 0, bottom))


def _spheres(kit: Kit, part: Part) -> Manifold:
    """A piece of spheres, with a rod between each two that touch."""

    def ball(cell: Position, radius: float, segments: int) -> Manifold:
        height = cell[0] * kit.cell / 2**0.5 if len(cell) == 3 else 0
        return Manifold.sphere(radius, segments).translate((*kit.center(cell), height))

    balls = [ball(cell, (kit.cell - max(kit.gap, _LEAST_GAP)) / 2, _SEGMENTS) for cell in part.colors]
    pairs = (pair for pair in combinations(part.colors, 2) if pair[1] in kit.grid.around(pair[0]))
    rods = [Manifold.batch_hull([ball(cell, _ROD * kit.cell, _SEGMENTS // 2) for cell in pair]) for pair in pairs]
    return Manifold.batch_boolean(balls + rods, OpType.Add)


def _tray(kit: Kit, thickness: float | None) -> Iterator[Manifold]:
    """An open box round the board's shadow. For spheres it is a rim, which holds the bottom layer."""
    cells = kit.tray_cells()
    if not cells:
        return
    layers = layers_of(cells)
    shadow = kit.section(layers[0] if kit.grid.is_round else cells)
    height = thickness or kit.cell * (0.6 if kit.grid.is_round else len(layers))
    if not kit.grid.is_layered:
        height = float(np.ptp([kit.vertices(cell)[:, 2] for cell in cells]))
    opening = grown(shadow, max(kit.gap, _LEAST_GAP) / 2)
    tray = _slab(kit.frame(opening), 0, _FLOOR + height) - _slab(opening, _FLOOR, 2 * (_FLOOR + height))
    if kit.layout.labels and len(layers) == 1:
        from .lettering import lettered

        tray -= _slab(
            lettered(kit, kit.tray_words(cells)) ^ grown(opening, -kit.cell / 50), _FLOOR - _ENGRAVED, 2 * _FLOOR
        )
    yield tray


def _facets(body: Manifold, shift: np.ndarray) -> Iterator[str]:
    """The triangles of a body, as text STL."""
    mesh = body.simplify(_LEAST_GAP / 8).to_mesh()
    corners = (np.array(mesh.vert_properties, float)[:, :3] + shift)[np.array(mesh.tri_verts)]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    facet = "facet normal %.4f %.4f %.4f\nouter loop\n" + "vertex %.5f %.5f %.5f\n" * 3 + "endloop\nendfacet\n"
    return (facet % tuple(row) for row in np.hstack([normals, corners.reshape(-1, 9)]).tolist())
