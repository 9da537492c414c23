"""What mpmath lacks, or gets wrong. A snippet copies these functions' source, so each uses only `mp` and the others."""

from typing import Any

from mpmath import mp


def snap(x: Any) -> Any:
    # A rounding error must not move an integer across a step of floor or ceil.
    return mp.nint(x) if abs(x - mp.nint(x)) < 1000 * mp.eps * abs(x) else x


def binomial(x: Any, y: Any) -> Any:
    # mp.binomial(-2, -2) is 1, but there is no way to choose a negative number of things.
    return mp.zero if mp.isint(snap(y)) and y < 0 else mp.binomial(snap(x), snap(y))


def spectral(f: Any, matrix: Any) -> Any:
    values, vectors = mp.eigsy(matrix)
    noise = 1000 * mp.eps * mp.norm(values)
    return vectors * mp.diag([f(x if abs(x) > noise else mp.zero) for x in values]) * vectors.T


def integral(f: Any, a: Any, b: Any) -> Any:
    # mp.quad misses slow tails, so both ends are moved to infinity on a logarithmic scale s.
    if a >= b:
        return -integral(f, b, a) if a > b else mp.zero
    if a < 0 < b or a == -mp.inf:  # a peak at 0 is seen only if 0 is an end
        return integral(lambda x: f(-x), -min(b, 0), -a) + integral(f, min(b, 0), b)
    nodes = list(zip(*mp.gauss_quadrature(16, "legendre"), strict=True))

    def g(s: Any) -> Any:
        t = mp.exp(s) if b == mp.inf else (b - a) / (1 + mp.exp(-s))
        return mp.re(f(a + t)) * t / (1 if b == mp.inf else 1 + mp.exp(s)) if a < a + t < b else 0

    def panel(p: Any, q: Any) -> Any:
        return p, q, abs(q - p) / 2 * mp.fsum(w * g((p + q + (q - p) * x) / 2) for x, w in nodes)

    panels, total, tolerance = [], mp.zero, mp.mpf(10) ** -(mp.dps // 3)
    for side in (mp.one, -mp.one):
        panels.append(panel(0, 2 * side))
        for _ in range(40):
            panels.append(panel(panels[-1][1], 2 * panels[-1][1]))
            small = tolerance * sum(abs(part) for *_, part in panels)
            if abs(panels[-1][1]) >= 64 and abs(panels[-1][2]) <= min(small, abs(panels[-2][2])):
                break
    while panels:
        p, q, whole = panels.pop()
        halves = [panel(p, (p + q) / 2), panel((p + q) / 2, q)]
        small = max(small, tolerance * abs(halves[0][2] + halves[1][2]))
        if abs(halves[0][2] + halves[1][2] - whole) > small:
            panels += halves
        else:
            total += halves[0][2] + halves[1][2]
    return total


def long_sum(f: Any, a: Any, b: Any) -> Any:
    # mp.nsum misses slow tails, so this adds the terms near each end and uses Euler-Maclaurin between them.
    a, b, n = mp.ceil(snap(a)), b if b == mp.inf else mp.floor(snap(b)), 4 * mp.dps
    if b - a < 100 * n:
        return mp.fsum(f(a + k) for k in range(int(b - a) + 1))
    if a < 0 < b:
        return long_sum(lambda k: f(-k), 1, -a) + long_sum(f, 0, b)
    total = integral(f, a + n, b - n)
    for end, side in [(a, 1)] if b == mp.inf else [(a, 1), (b, -1)]:
        slopes = mp.taylor(f, end + side * n, 9, chop=False)
        total += mp.fsum(f(end + side * k) for k in range(n)) + slopes[0] / 2
        total -= side * mp.fsum(mp.bernoulli(j + 1) * slopes[j] / (j + 1) for j in range(1, 10, 2))
    return total


def terms(a: Any, b: Any) -> Any:
    return [mp.mpf(k) for k in range(int(mp.ceil(snap(a))), int(mp.floor(snap(b))) + 1)]
