from typing import Annotated

import typer

from dlsym.cli.console import AsJson, CertificatePath, Exit, TimeLimit, answer
from dlsym.core.deadline import DEFAULT_SECONDS


def classify(
    f: Annotated[str, typer.Argument(help="Formula text, list text, or a file: .cnf, .pla or a saved list.")],
    certificate: CertificatePath = None,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    as_json: AsJson = False,
) -> Exit:
    """Prove the least width of a formula as a list, a DNF and a CNF, and its Zhegalkin degree.

    \b
    Example:
      dlsym classify "x1 & (x2 | x3)"
    """
    from dlsym.api.classify import classify
    from dlsym.formats.files import write_certificate
    from dlsym.formats.syntax import in_ascii

    result = classify(f, time_limit=time_limit)
    if certificate:
        write_certificate(certificate, result.certificate)
    widths = {kind.lower().replace(" ", "_"): width for kind, width in result.widths.items()}
    record = {
        **{key: width.exact for key, width in widths.items()},
        "bounds": {key: [width.least, width.most] for key, width in widths.items()},
        "witnesses": {key: in_ascii(str(w.witness)) for key, w in widths.items() if w.witness is not None},
        "checked": True,
        "claim": result.statement,
    }
    answer(result, record, as_json)
    if result.interrupted:
        return Exit.INTERRUPTED
    return Exit.UNDECIDED if any(width.exact is None for width in widths.values()) else Exit.YES
