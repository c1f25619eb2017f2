"""Commands for someone who is writing a ruleset."""

import re
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from affray.cli.output import say
from affray.errors import BadInput
from affray.spelling import fold_key

app = typer.Typer()
new = typer.Typer(help="Write files to start from.", no_args_is_help=True)
app.add_typer(new, name="new")


@new.command()
def ruleset(name: str) -> None:
    """Write NAME.py, a small working ruleset, and NAME.toml, an encounter for it."""
    from affray.plugins.catalogue import installed

    name = name.removesuffix(".py")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name):
        raise BadInput(f"{name!r} will not do: begin with a letter, then use letters, digits, - and _")
    if fold_key(name) in installed():
        raise BadInput(f"there is a ruleset {fold_key(name)} already: choose another name")
    paths = [Path(f"{name}.py"), Path(f"{name}.toml")]
    if taken := [str(path) for path in paths if path.exists()]:
        raise BadInput(f"{' and '.join(taken)}: already there, so nothing was written")
    for path in paths:
        template = Path(__file__).with_name("templates") / f"ruleset{path.suffix}.txt"
        words = {"id": fold_key(name), "name": re.sub("[-_]", " ", name).capitalize()}
        path.write_text(Template(template.read_text(encoding="utf-8")).substitute(words), encoding="utf-8")
    say(f"Wrote {paths[0]} and {paths[1]}. Try:")
    for command in (f"play {paths[1]}", f"odds {paths[1]}", "test-rules"):
        say(f"  affray --rules {paths[0]} {command}")


@app.command("test-rules")
def run_the_suite(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID | ENCOUNTER]...", help="Default: what --rules loads, on its samples."),
    ] = None,
) -> None:
    """Run the suite that every ruleset must pass."""
    from affray.plugins.catalogue import given_rulesets, ruleset_ids, ruleset_named, rulesets
    from affray.testing import check_rules

    files = [name for name in names or [] if name not in ruleset_ids()]
    named = [ruleset_named(name) for name in names or [] if name not in files]
    tested = named or given_rulesets() or rulesets()
    if files and len(tested) > 1:
        raise BadInput(f"say which ruleset {files[0]} is to test, by its id or with --rules")
    problems = 0
    for ruleset in tested:
        say(ruleset.name, "bold")
        for check, problem in check_rules(ruleset, files):
            say(f"  FAILED  {check}\n{problem}" if problem else f"  ok      {check}")
            problems += bool(problem)
    raise typer.Exit(1 if problems else 0)
