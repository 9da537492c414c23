"""Operations on batches of vectors and matrices, each with an estimate of its rounding error in norm.

An entry of the batch is nan where the operation is undefined there; LAPACK never sees it.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from numerics.floats.scalars import ROUNDING, Estimate, apply_to_scalars

SMALLEST, _LARGEST = 1e-150, 1e150  # their squares are still floats


def length(x: Estimate) -> np.ndarray:
    """The absolute value, the Euclidean norm or the Hilbert-Schmidt norm."""
    if x.rank == 0:
        return np.abs(x.value)
    return np.sqrt(np.einsum("...i,...i->..." if x.rank == 1 else "...ij,...ij->...", x.value, x.value))


def spread(scalar: ArrayLike, rank: int) -> np.ndarray:
    """A batch of scalars, shaped to multiply a batch of that rank."""
    return np.asarray(scalar)[(..., *[None] * rank)]


def rounded_array(value: np.ndarray, rank: int) -> Estimate:
    return Estimate(value, 2 * ROUNDING * length(Estimate(value, 0.0, rank)), rank)


def beside(x: Estimate, other: Estimate) -> Estimate:
    """A scalar beside a matrix is a multiple of the identity; beside a vector it can only be 0."""
    if x.rank or not other.rank:
        return x
    dim = other.value.shape[-1]
    return Estimate(
        spread(x.value, other.rank) * (np.eye(dim) if other.rank == 2 else np.ones(dim)), x.error, other.rank
    )


def _readable(matrix: np.ndarray, usable: np.ndarray) -> np.ndarray:
    return matrix if usable.all() else np.where(spread(usable, 2), matrix, np.eye(matrix.shape[-1]))


def _blank(value: np.ndarray, usable: np.ndarray, rank: int) -> np.ndarray:
    return value if usable.all() else np.where(spread(usable, rank), value, np.nan)


def is_symmetric(x: Estimate) -> np.ndarray:
    skew = length(Estimate(x.value - x.value.mT, 0.0, 2))
    return (skew <= 4 * x.error) & (length(x) < _LARGEST)


def _eigenvalues(matrix: np.ndarray) -> np.ndarray:
    """Ascending. Sizes 1 and 2 take most of a search, and their closed forms are far quicker than LAPACK's calls."""
    if matrix.shape[-1] == 1:
        return matrix[..., 0]
    if matrix.shape[-1] == 2:
        first, second, off = matrix[..., 0, 0], matrix[..., 1, 1], matrix[..., 1, 0]
        middle, radius = (first + second) / 2, np.hypot((first - second) / 2, off)
        return np.stack([middle - radius, middle + radius], axis=-1)
    return np.linalg.eigvalsh(matrix)


def least_eigenvalue(x: Estimate) -> np.ndarray:
    usable = length(x) < _LARGEST
    return _blank(_eigenvalues(_readable(x.value, usable))[..., 0], usable, 0)


def _operator_norm(x: Estimate) -> Estimate:
    size = length(x)
    usable = size < _LARGEST
    unit = _readable(x.value / spread(np.where(size > 0, size, 1), 2), usable)
    value = size * np.sqrt(_eigenvalues(np.ascontiguousarray(unit.mT) @ unit)[..., -1])
    return Estimate(_blank(value, usable, 0), x.error + ROUNDING * size)


def _norm(x: Estimate, p: Estimate | None = None) -> Estimate:
    if x.rank == 2:
        return _operator_norm(x)
    if p is None:
        return Estimate(length(x), x.error)
    sizes = np.abs(x.value)
    top = sizes.max(axis=-1)
    shares = sizes / spread(np.where(top > 0, top, 1), 1)
    value = top * (shares ** spread(p.value, 1)).sum(axis=-1) ** (1 / p.value)
    # Below p = 1 an entry that is only noise counts for much more than its size.
    noise = (x.error / np.where(top > 0, top, 1)) ** np.minimum(p.value, 1) / np.minimum(p.value, 1)
    return Estimate(np.where(p.value > 0, value, np.nan), value * noise * sizes.shape[-1] + x.error)


def _inverse(x: Estimate) -> Estimate:
    usable = length(x) < _LARGEST
    matrix = _readable(x.value, usable)
    try:
        value = np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        usable = usable & (np.linalg.slogdet(matrix).sign != 0)
        value = np.linalg.inv(_readable(matrix, usable))
    size = length(Estimate(value, 0.0, 2))
    # A matrix within rounding of a singular one is read as singular.
    return Estimate(_blank(value, usable & (size * x.error < 1), 2), 2 * size * size * x.error, 2)


def _determinant(x: Estimate) -> Estimate:
    usable = length(x) < _LARGEST
    matrix = _readable(x.value, usable)
    rows = np.sqrt(np.einsum("...ij,...ij->...i", matrix, matrix))
    # Hadamard's inequality, with each row moved by the error.
    error = (rows + spread(2 * x.error, 1)).prod(axis=-1) - rows.prod(axis=-1)
    return Estimate(_blank(np.linalg.det(matrix), usable, 0), error + 1e-290)


def _spectral(x: Estimate, function: Callable[[Estimate], Estimate]) -> Estimate:
    usable = is_symmetric(x)
    values, vectors = np.linalg.eigh(_readable(x.value, usable))
    noise = spread(2 * x.error, 1)
    mapped = function(Estimate(np.where(np.abs(values) <= noise, 0.0, values), noise))
    value = (vectors * mapped.value[..., None, :]) @ np.ascontiguousarray(vectors.mT)
    return Estimate(_blank(value, usable, 2), (mapped.error + 4 * ROUNDING * np.abs(mapped.value)).sum(axis=-1), 2)


def _whole_power(x: Estimate, power: np.ndarray) -> Estimate:
    """By repeated squaring. Each matrix of the batch may have a power of its own."""

    def either(mask: np.ndarray, yes: Estimate, no: Estimate) -> Estimate:
        if mask.all():
            return yes
        return Estimate(np.where(spread(mask, 2), yes.value, no.value), np.where(mask, yes.error, no.error), 2)

    square = either(power < 0, _inverse(x), x) if (power < 0).any() else x
    result, bits = beside(Estimate(1 + 0 * length(x), ROUNDING), x), np.abs(power).astype(np.int64)
    started = False
    while bits.any():
        if (odd := bits % 2 == 1).any():
            result, started = either(odd, _product(result, square) if started else square, result), True
        bits = bits // 2
        square = _product(square, square) if bits.any() else square
    return result


def _power(x: Estimate, p: Estimate) -> Estimate:
    whole = (np.floor(p.value) == p.value) & (np.abs(p.value) < 2**30)
    if np.ndim(p.value) == 0 and whole:
        return _whole_power(x, np.asarray(p.value))
    exponent = Estimate(spread(p.value, 1), spread(p.error, 1))
    value, error, _ = _spectral(x, lambda eigenvalues: apply_to_scalars("^", eigenvalues, exponent))
    # Only a whole power of a matrix that is not symmetric is left.
    left = whole & ~is_symmetric(x)
    powers = np.broadcast_to(p.value, left.shape)
    matrices, errors = np.broadcast_to(x.value, value.shape), np.broadcast_to(x.error, left.shape)
    error = np.array(error)
    if left.any():
        value[left], error[left], _ = _whole_power(Estimate(matrices[left], errors[left], 2), powers[left])
    return Estimate(value, error, 2)


def _bilinear(x: Estimate, y: Estimate, value: np.ndarray, rank: int) -> Estimate:
    return Estimate(value, (length(x) + x.error) * y.error + length(y) * x.error + SMALLEST, rank)


def _product(x: Estimate, y: Estimate) -> Estimate:
    if x.rank and y.rank:
        return _bilinear(x, y, x.value @ y.value if y.rank == 2 else np.matvec(x.value, y.value), y.rank)
    return _bilinear(x, y, spread(x.value, y.rank) * spread(y.value, x.rank), x.rank + y.rank)


def _entry(x: Estimate, index: Estimate) -> Estimate:
    dim = x.value.shape[-1]
    inside = (np.floor(index.value) == index.value) & (index.value >= 1) & (index.value <= dim)
    batch = np.broadcast_shapes(x.value.shape[:-1], np.shape(inside))
    places = np.broadcast_to(np.where(inside, index.value - 1, 0).astype(int), batch)
    value = np.take_along_axis(np.broadcast_to(x.value, (*batch, dim)), places[..., None], axis=-1)[..., 0]
    return Estimate(np.where(inside, value, np.nan), x.error)


def _sum(op: str) -> Callable[[Estimate, Estimate], Estimate]:
    return lambda x, y: apply_to_scalars(op, beside(x, y), beside(y, x))._replace(rank=max(x.rank, y.rank))


_RULES: dict[str, Callable[..., Estimate]] = {
    "+": _sum("+"),
    "-": _sum("-"),
    "neg": lambda x: x._replace(value=-x.value),
    "*": _product,
    "/": lambda x, y: _product(x, apply_to_scalars("/", Estimate(np.float64(1), 0.0), y)),
    "^": _power,
    "index": _entry,
    "inv": _inverse,
    "transpose": lambda x: x._replace(value=x.value.mT),
    "trace": lambda x: Estimate(np.einsum("...ii->...", x.value), x.error * np.sqrt(x.value.shape[-1])),
    "det": _determinant,
    "norm": _norm,
    "hsnorm": lambda x: Estimate(length(x), x.error),
    "dot": lambda x, y: _bilinear(x, y, np.einsum("...i,...i->...", x.value, y.value), 0),
    "outer": lambda x, y: _bilinear(x, y, x.value[..., :, None] * y.value[..., None, :], 2),
}


def apply_to_arrays(op: str, *operands: Estimate) -> Estimate:
    if op in _RULES:
        return _RULES[op](*operands)
    return _spectral(operands[0], lambda eigenvalues: apply_to_scalars(op, eigenvalues))
