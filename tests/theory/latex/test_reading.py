import random
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from numerics.certify import enclose
from theory.language.parser import parse_problem, parse_relation
from theory.language.tree import Binder, Name, Number, as_expr, call
from theory.latex.paper import read_paper
from theory.latex.writing import to_latex


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("display") / "paper.tex"

    def read(latex, before=""):
        path.write_text(rf"{before} \begin{{align}} {latex} \end{{align}}", encoding="utf-8")
        return read_paper(path).readings[-1].links

    return read


# A display, then each of its links as `claim | condition | ...`.
READ = r"""
\frac{\log n}{n} \le \tfrac12 \log^2 n. => log(n)/n <= 1/2*log(n)^2
\log\log n + \log n \log m \le \ln(n)/n => log(log(n)) + log(n)*log(m) <= log(n)/n
\log n^2 = \log_2 n + \log_{10}{(n+1)} => log(n^2) == log2(n) + log(n + 1)/log(10)
b(c-1) \leqslant bc => b*(c - 1) <= b*c
f(x-1) \le f(x) => f_x_1 <= f_x
M^{2/q^*} \ge \sqrt[3]{M} => M^(2/q_star) >= M^(1/3)
\Bigl( 1 + \frac xn \Bigr)^n \le \mathrm{e}^{x}\, , => (1 + x/n)^n <= e^x
\big||x|-|y|\big| \le \left|x-y\right| => abs(abs(x) - abs(y)) <= abs(x - y)
{n \choose k} \le {n^k \over k!} => binomial(n, k) <= n^k/factorial(k)
\hat\theta_n \le x'^2 + {x^*}^2 => theta_hat_n <= x'^2 + x_star^2
\max\{a, b\} \ge (a)_+ (a \wedge b) => max(a, b) >= max(a, 0)*min(a, b)
\lambda ≤ α^2 => lambda <= alpha^2
\Gamma(n+1) = n! => Gamma(n + 1) == factorial(n)
\sum_{k=1}^n k + 1 > n(n+1)/2 => sum(k, k, 1, n) + 1 > n*(n + 1)/2 | n: integer
\sum_{k \ge 1} k^{-2} < \infty => sum(k^(-2), k, 1, oo) < oo
\sum_{k=1}^n k a_k^2 \le 1 => sum_k_a_k_2 <= 1
\sum_{n=1}^m (s_i^n)^2 \le m => sum_s_i_n_2 <= m | sum_s_i_n_2 >= 0
\int_1^n \frac{dx}{x} = \int_0^{\log n} \mathrm{d}t => integral(1/x, x, 1, n) == integral(1, t, 0, log(n))
\int_0^1 x f(x)\,dx \le 1 => int_x_f_x_d_x <= 1
||x||_2^2 \le \left\lVert x \right\rVert_{2} => norm_x_2^2 <= norm_x_2 | norm_x_2 >= 0
\mathbb{E}[X^2] \ge \mathbb{E}[X]^2 + \mathbb E X => E_X_2 >= E_X^2 + E_X | E_X_2 >= 0
\mathbb{E}(X - m)^2 \le 1 => E_X_m_2 <= 1 | E_X_m_2 >= 0
\Pr(X \ge t) \le 1/t, \quad t > 0 => P_X_t <= 1/t | t > 0 | 0 <= P_X_t <= 1
\min\{x^2 : x \ge 1, x \ne 2\} = 1 => min_x_2_x_1_x_2 == 1
d(\mathbf{a}) \ge 0 \quad \text{for } \mathbf{a} = (a_1, a_2) => d_a_bf >= 0
x^\top A x \le \mathcal{N}(\lambda) => x_A_x <= N_lambda
a \le b \text{ for all } b \in (0,1] => a <= b | b > 0 | b <= 1
a \le b \quad \text{if $b>0$ and $a<1$} => a <= b | b > 0 | a < 1
\forall x > 0: \quad \log x < x => log(x) < x | x > 0
a_n \le 1, \quad n=0,\ldots,N-1 => a_n <= 1 | n >= 0 | n <= N - 1 | n: integer
a &\overset{(i)}{\le} b \\[2pt] &= c \\ &\quad + d && \text{by Jensen} => a <= b => b == c + d
a &= b \\ -c &= d => a == b => -c == d
x^{k+1} = x^k - \alpha g^k => x_k_plus_1 == x_k - alpha*g_k
r^k \le (1-\mu)^k r^0 => r_k <= (1 - mu)^k*r_0
\sum_{k=0}^n q^k = \frac{1-q^{n+1}}{1-q} => sum(q^k, k, 0, n) == (1 - q^(n + 1))/(1 - q) | n: integer
a^p + b^p \le (a+b)^p => a^p + b^p <= (a + b)^p
\frac1T \sum_{t=1}^T f(x_t) - f(u) \le R => 1/T*sum_f_x_t - f_u <= R
h(p) = \sup_x px - f(x) => h_p == sup_p_x_f_x
(v - w)^T (v - w) \le 1 => v_w_T_v_w <= 1 | v_w_T_v_w >= 0
g(x)^\top (A + B)^{-1} v \le \boldsymbol\nabla f(x)^\top v => g_x_A_B_minus_1_v <= grad_f_x_v
d^\top \nabla^2 f(x) d \ge \lambda_{\min}(AB) => d_grad_2_f_x_d >= lambda_min_A_B
\Pr(a \not= b) \le \mathbb{E}[Y \bigr| Z] => P_a_b <= E_Y_Z | 0 <= P_a_b <= 1
\int_{t=0}^1 t\,dt \le 00.5 => integral(t, t, 0, 1) <= 1/2
\Pr\mathopen{}\left(k = n \mod 2\right) \le 1 \quad \eqref{a} => P_k_n_2 <= 1 | 0 <= P_k_n_2 <= 1
a = b, \qquad c = d => a == b => c == d
a &\le \left( b + \right. \\ & \left. c \right) d => a <= (b + c)*d
y = \begin{cases} x & x \ge 1 \\ 0 & \text{otherwise} \end{cases} => y == x | x >= 1 => y == 0 | x < 1
"""

REFUSED = r"""
\log n / n \le 1 => two readings
\log 2n \le 1 => two readings
\log(x)^2 \le 1 => of the function or of its argument
\sin^{-1} x \le 2 => inverse
1/2n \le 1 => two readings
b(c-1) \le 1 => two readings
x^23 = 1 => needs braces
2\frac12 = x => two readings
x \le 1\,000 => two readings
2{a+b} \le 1 => two readings
UCB(a) \le log(n) => two readings
|2|x|-1| \le 1 => bars
a \lesssim b => not an exact relation
a \le b + O(1/n) => order of growth
a \overset{d}{=} b => mark
e^{i\pi} = -1 => imaginary
\frac{dy}{dx} = y => derivative
\sum_{k=1}^n \frac1k + k \le 3 => how far
\mathbf{x} = \mathbf{y} => vector or an operator
(A + \lambda I)^{-1} \le 1 => vector or an operator
(4)\; g(x) \le 0 => the formula's number
\eqref{a} + \eqref{b} &= c \\ &+ d \\ &\le e => where a term would
a &\le b \quad \text{(by Jensen)} + c \\ &\le d => where a term would
a \le 2 \eqref{b} => inside the formula
M^T N \le 1 => transpose
x^{k+1} = x^k - x => iterate
\lambda^l \le \lambda^u => a label
\theta^{ls} \le 1 => a label
y \le x^1 + x^2 => an iterate
\Delta x \le 1 => an increment
Df(x) = 0 => a derivative
\Pi_i e^{a_i} \le 1 => a product or a matrix
\Sigma_{i=1}^n a_i \le 1 => may be a sum
\sum_{t=1}^T f(x_t) - f(u) \le R => a sum of differences
1 - \sup_x f(x) - g(x) \le 0 => how far
\mathrm{minimize}_w \|w\| \le 1 => does not give a number
\|w\| \mathrm{subject\,to} \|v\| \le 1 => the words
\operatorname{Cov}(X) = S => a matrix
u^\top (v w^\top) = 0 => two readings
y = \begin{cases} 1 & \text{w.p. } p \\ 0 & \text{w.p. } q \end{cases} => this case
y = \begin{cases} 1 & i \in S \\ 0 & \text{otherwise} \end{cases} => this case
\mathrm{ab} \le a + b => two readings
x \le \left{2/p} => not followed by a bracket
A \preceq B => not a relation between numbers
p = \mathcal{N}(0, \sigma^2) => distribution
0 < a, b < 1 => comma
x \le y \quad \text{or} \quad x > 3 => `or`
x \le y \quad \text{as } y \to \infty => `as`
x \le 1 \quad \forall x \in S => is not read
a \le b \; a > 0 => both ways
a &\le b \\ &\quad (c+d) => carries on
x > 1 \Rightarrow x^2 > 1 => more than a chain
\unknown{x} \le 1 => not a known command
"""


@pytest.mark.parametrize("case", READ.strip().split("\n"))
def test_a_display_is_read(read, case):
    latex, *expected = case.split(" => ")
    assert [" | ".join((link.claim or link.refusal, *link.given)) for link in read(latex)] == expected


@pytest.mark.parametrize("case", REFUSED.strip().split("\n"))
def test_a_display_is_refused_with_the_reason(read, case):
    latex, reason = case.split(" => ")
    links = read(latex)
    assert links
    assert all(not link.claim and reason in link.refusal for link in links)


def test_the_good_links_of_a_chain_are_kept(read):
    assert [link.claim for link in read(r"a \lesssim b \le c")] == ["", "b <= c"]


_LONG_PAPER = " ".join(f"$n > {bound}$" for bound in range(30))


@pytest.mark.parametrize(
    ("before", "latex", "claim"),
    [
        ("Let $b > 1$.", r"b(c-1) \le 1", "b*(c - 1) <= 1"),
        ("The loss is $b(x)$.", r"b(c-1) \le 1", "b_c_1 <= 1"),
        (r"Bound $\|\nabla f(x)\|$.", "f(x) = 1", "f_x == 1"),
        ("", "AB = BA", "A*B == B*A"),
        ("Take matrices $A, B$.", "AB = BA", ""),
        (r"Bound $\|x_t\|$.", r"x_{t+1} = x_t - \eta", ""),
        (r"Let $A$ be an $n \times n$ matrix.", "AB = BA", ""),
        ("Let $A$ be symmetric positive definite.", "AB = BA", ""),
        (r"Let $A \in \mathbb{S}^n$.", r"A^2 \ge 0", ""),
        (r"Bound $\|Ax\|$.", "AB = BA", ""),
        (r"Bound $\|x\|$.", r"Rx \le c", ""),
        ("Form $X^T X$.", "XW = Y", ""),
        (r"Bound $x^\top Q x$.", r"Q \le L", ""),
        (r"Bound $\lambda_{\min}(H)$.", "H = G + K", ""),
        ("Take $M_{ij}$.", "MN = NM", ""),
        (r"Put $g = \nabla f(x)$.", r"d = -\eta g", ""),
        (r"Take $\nabla f(w)$.", r"w = u - \eta v", ""),
        (r"Take $i \in S$.", "S = U", ""),
        (r"Take $i \in S$.", r"|S| \le n", "abs_S <= n"),
        (r"Bound $\|v\|$.", r"u = (1 - v)^2", "u == (1 - v)^2"),
        (r"A matrix $L$. \section{Next} An $L$-smooth loss.", "L = 2m", "L == 2*m"),
        (r"A matrix $L$. \section{Next}", "L = 2m", ""),
        (r"A matrix $L$ and an $L$-smooth loss.", "L = 2m", ""),
        (r"A matrix $L$. \section{Next}", r"f(x) \le L", "f_x <= L"),
        (r"Bound $\|x^k\|$.", r"\gamma^k \le 1", "gamma_k <= 1"),
        (r"Bound $\|x^k\|$ with steps $\gamma$.", r"\gamma^k \le 1", ""),
        (r"Bound $\|x^k\|$. Let $\rho \in (0, 1)$.", r"\rho^k \le 1", "rho^k <= 1"),
        ("Let $0 < q < 1$.", r"q^{k+1} \le q^k", "q^(k + 1) <= q^k"),
        (r"A matrix $M$ and $\lambda$.", r"\lambda^M \le 1", ""),
        (r"Take $\{a^t\}$.", r"a^t \le 1/t", "a_t <= 1/t"),
        ("Take the iterates $w^t$.", r"w^t \le 1/t", "w_t <= 1/t"),
        (_LONG_PAPER, r"\lambda^u \le \lambda", "lambda_u <= lambda"),
        (_LONG_PAPER, r"\lambda^n \le \lambda", "lambda^n <= lambda"),
        (_LONG_PAPER, r"V^n \le 1", "V_n <= 1"),
        (r"\[ \Gamma(x) := x \]", r"\Gamma(2) = 2", "Gamma_2 == 2"),
    ],
)
def test_the_rest_of_the_paper_settles_what_a_symbol_is(read, before, latex, claim):
    assert [link.claim for link in read(latex, before)] == [claim]


@pytest.mark.parametrize("opening", ["(", "{", r"\sqrt", r"\log ", r"\sum_k ", r"\mathbb E ", "x^{", r"\text{$"])
def test_deep_nesting_is_refused(read, opening):
    (link,) = read(opening * 1500 + "x" + {"(": ")", "{": "}", "$": "$}"}.get(opening[-1], "") * 1500 + "= 1")
    assert link.refusal


def test_a_very_long_side_is_refused(read):
    (link,) = read("(" * 30 + ("x " * 99 + "+ y)") * 30 + "> 0")
    assert link.refusal == "a side has more than 250 operands"


_PIECES = [*(READ + REFUSED).replace("=>", "").split(), *"{}()[]|^_&,.$'!", r"\\", r"\left", r"\right", r"\text", "é"]


def test_any_display_gives_claims_that_parse_or_a_reason(read):
    draws, claims = random.Random(0), 0
    cases = [case.split(" => ")[0].split() for case in (READ + REFUSED).split("\n") if case]
    for _ in range(1000):
        pieces = list(draws.choice(cases))
        for _ in range(draws.randint(1, 3)):
            at = draws.randrange(len(pieces) + 1)
            pieces[at : at + draws.randint(0, 1)] = draws.choices(_PIECES, k=draws.randint(0, 2))
        for link in read(" ".join(pieces)):
            assert bool(link.claim) != bool(link.refusal)
            claims += bool(link.claim and parse_problem(link.claim, link.given).links)
    assert claims > 100


_POINT = {"x": Fraction(7, 5), "y": Fraction(3, 11), "alpha": Fraction(13, 6), "C_eta": Fraction(2, 3)}
_LEAVES = st.sampled_from([*map(Name, _POINT), *map(as_expr, (1, 2, 3, 10)), Number(Fraction(-1, 2))])
_TREES = st.recursive(
    _LEAVES,
    lambda trees: st.one_of(
        st.builds(call, st.sampled_from([*"+-**//^", "min", "max"]), trees, trees),
        st.builds(call, st.sampled_from(["neg", "log", "log2", "exp", "sqrt", "abs", "sin", "factorial"]), trees),
        st.builds(lambda body: Binder("sum", body, "y", as_expr(1), as_expr(3)), trees),
    ),
    max_leaves=9,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(tree=_TREES)
def test_what_is_written_reads_back_with_the_same_value_or_is_refused(read, tree):
    (link,) = read(f"z = {to_latex(tree)}", r"Let $x > y > \alpha > C_\eta$.")
    assume(link.claim)
    again, value = parse_relation(link.claim).right, enclose(tree, _POINT)
    # A new name stands for something that was taken as opaque, which is a loss but not a misreading.
    assume(value is not None and again.names <= set(_POINT))
    assert value.overlaps(enclose(again, _POINT))
