"""The many spellings of one thing in real papers, and what is only a matter of looks."""

import re

from theory.latex.commands import words

_SPELLINGS = {
    r"\le": r"\leq \leqslant \leqq", r"\ge": r"\geq \geqslant \geqq", r"\ne": r"\neq", "<": r"\lt", ">": r"\gt",
    r"\frac": r"\tfrac \dfrac \cfrac \nicefrac \sfrac", r"\binom": r"\tbinom \dbinom", r"\log": r"\ln",
    "|": r"\vert", r"\|": r"\Vert", r"\{": r"\lbrace", r"\}": r"\rbrace", "[": r"\lbrack", "]": r"\rbrack",
    r"\hat": r"\widehat", r"\tilde": r"\widetilde", r"\bar": r"\overline", r"\boldsymbol": r"\bm \pmb",
    r"\mathcal": r"\mathscr", r"\mathbb": r"\mathds \mathbbm \Bbb", r"\to": r"\rightarrow \longrightarrow",
    r"\dots": r"\ldots \cdots \dotsc \dotsb", "*": r"\ast", r"\top": r"\intercal", r"\quad": r"\qquad \hfill",
    r"\overset": r"\stackrel", ":": r"\colon", r"\wedge": r"\land", r"\vee": r"\lor", r"\mid": r"\given",
    r"\bmod": r"\mod",
    r"\triangleq": r"\coloneqq \coloneq \eqqcolon \eqcolon", r"\implies": r"\Rightarrow \Longrightarrow",
    r"\left": r"\mleft", r"\right": r"\mright", r"\text": r"\emph",
}  # fmt: skip
SYNONYMS = {other: token for token, others in _SPELLINGS.items() for other in others.split()}
WIDE_SPACES = words(r"\; \: ~ \enspace \enskip \thickspace") | {"\\ "}
IGNORED = words(
    r"\, \! \> \/ \displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber \notag \qedhere \qed \allowbreak "
    r"\relax \xspace \protect \thinspace \negthinspace \mathstrut \strut \small \footnotesize \normalsize \par "
    r"\displaybreak \MoveEqLeft \lefteqn \delimsize \nobreak \mathopen \mathclose \IEEEnonumber"
)
IGNORED_WITH_ARGUMENT = words(r"\phantom \hphantom \vphantom \color \textcolor \vspace")
OLD_FONTS = {
    r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\it": r"\mathit", r"\sf": r"\mathsf",
    r"\tt": r"\mathtt",
}  # fmt: skip

KNOWN_WORDS = words("Var Cov Tr KL Pr MSE RMSE TV SNR OPT Reg Err err Vol")
_WORD = re.compile(
    r"log|exp|sin|cos|tan|min|max|sup|inf|lim|det|sgn|^(ln|dim|opt|reg|gap|var|cov|vol|tol|tr)$|(.)\2"
    r"|^(?=.+[aeiou]).*[A-Za-z][a-z]{3}"
)


def may_be_word(run: str, following: str) -> bool:
    """Whether letters typed with no space between them may be one name, as in UCB(a), and not a product, as in bc."""
    abbreviation = len(run) > 2 and run.isupper() and following in ("(", "_", r"\left", r"\big", r"\bigl")
    return abbreviation or bool(_WORD.search(run))
