"""Run `dlsym.shortest` on a folder of tables, beside other exact solvers, and compare.

    python benchmarks/shortest.py --data TABLES --known known.tsv --time-limit 10 --output results

Times leave out imports and compiling. They are wall time for dlsym, with reading and checking, and CPU time
for the peers. The exit status is 1 if any two results contradict each other, or if dlsym failed.
"""

import argparse
import sys
from pathlib import Path

from shortest_report import Entry, draw_cactus, read_known, summary, write_table
from shortest_runs import Job, run_dlsat, run_dlsym, run_prototype


def main() -> int:
    options = parse_options()
    known = read_known(options.known) if options.known else {}
    entries = []
    for table, half in options.chosen:
        job = Job(table, options.width, options.minimize, options.time_limit)
        runs = {"dlsym": run_dlsym(job, options.engine, options.jobs)}
        job = job._replace(width=2 if runs["dlsym"].width is None else runs["dlsym"].width)
        if options.prototype:
            runs["prototype"] = run_prototype(job, options.prototype)
        if options.dlsat:
            runs["dlsat"] = run_dlsat(job, options.dlsat)
        entries.append(Entry(table.name, half, runs, known.get((table.name, job.minimize, str(job.width)))))
        print(entries[-1].line(), file=sys.stderr)
        if options.output:
            write_table(Path(f"{options.output}.tsv"), entries)
    print(*summary(entries, options.time_limit), sep="\n")
    if options.output:
        title = f"least {options.minimize}, width {'from 2' if options.width is None else options.width}"
        draw_cactus(Path(f"{options.output}.svg"), entries, options.time_limit, title)
    failed = any(entry.runs["dlsym"].status in ("crashed", "killed") for entry in entries)
    return int(failed or any(any(entry.contradictions()) for entry in entries))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--data", type=existing, required=True, help="a folder of CSV files with the label last")
    add("--tables", default="*", metavar="PATTERN", help="only the files that match, such as '*-q?.csv'")
    add("--half", choices=["even", "odd"], help="by place among all the folder's tables, counting from 0")
    add("--time-limit", type=float, default=10, metavar="SECONDS", help="for each table (10)")
    add("--width", type=width, metavar="K|any", help="(2, raised until a list fits)")
    add("--minimize", choices=["rules", "literals", "size"], default="rules")
    add("--engine", choices=["auto", "landmark", "sat", "greedy"], default="auto")
    add("--jobs", type=int, default=1, help="cores for dlsym (1, as the peers have)")
    add("--known", type=existing, metavar="TSV", help="with columns table, minimize, width, cost and kind")
    add("--prototype", type=existing, metavar="PATH", help="the untuned landmark.py")
    add("--dlsat", type=existing, metavar="PATH", help="a checkout of dlsat, or its optdl.py")
    add("--output", type=Path, metavar="STEM", help="write STEM.tsv and the cactus plot STEM.svg")
    options = parser.parse_args()
    if options.dlsat and (options.width, options.minimize) != ("any", "size"):
        parser.error("dlsat solves only --width any --minimize size")
    if options.dlsat and options.dlsat.is_dir():
        options.dlsat /= "src/optdl.py"
    tables = [(t, "odd" if i % 2 else "even") for i, t in enumerate(sorted(options.data.glob("*.csv")))]
    options.chosen = [
        (t, half) for t, half in tables if t.match(options.tables) and options.half in (None, half)
    ]
    if not options.chosen:
        parser.error(f"no table in {options.data} matches")
    if options.output:
        options.output.parent.mkdir(parents=True, exist_ok=True)
    return options


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def width(text: str) -> int | str:
    return text if text == "any" else int(text)


if __name__ == "__main__":
    sys.exit(main())
