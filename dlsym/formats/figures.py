"""A table of figures, for a terminal, a spreadsheet, a LaTeX document or a notebook."""

import csv
import io
from dataclasses import dataclass
from enum import StrEnum

from dlsym.formats.mathematics import latex_text, markdown_text


class Style(StrEnum):
    TEXT = "text"
    CSV = "csv"
    LATEX = "latex"


@dataclass(frozen=True, repr=False)
class Figures:
    title: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""

    def styled(self, style: Style) -> str:
        return {Style.TEXT: self.__repr__, Style.CSV: self.csv, Style.LATEX: self.latex}[style]()

    def __repr__(self) -> str:
        lines = [self.headings, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = ["  ".join(map(str.rjust, line, widths)).rstrip() for line in lines]
        return "\n".join(filter(None, [self.title, *padded, self.note]))

    def csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([self.headings, *self.rows])
        return text.getvalue().rstrip("\n")

    def latex(self) -> str:
        heading, *body = (" & ".join(map(latex_text, line)) + r" \\" for line in (self.headings, *self.rows))
        tabular = [
            rf"\begin{{tabular}}{{{'r' * len(self.headings)}}}",
            heading,
            r"\hline",
            *body,
            r"\end{tabular}",
        ]
        caption = rf"\caption{{{latex_text(f'{self.title} {self.note}'.strip())}}}"
        return "\n".join([r"\begin{table}", r"\centering", caption, *tabular, r"\end{table}"])

    def _repr_markdown_(self) -> str:
        heading, *body = (
            f"| {' | '.join(map(markdown_text, line))} |" for line in (self.headings, *self.rows)
        )
        rule = "|" + "--:|" * len(self.headings)
        return "\n".join([markdown_text(self.title), "", heading, rule, *body, "", markdown_text(self.note)])
