"""`python -m training`. Each command imports what it needs, so that `--help` is quick."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from sign_translation.common.errors import InputError
from sign_turntaking.cli.shell import new_app, run_app

app = new_app("Prepare corpora, and train and score the models.")

Config = Annotated[Path, typer.Argument(help="A YAML file, such as those in training/configs.")]
Changes = Annotated[list[str] | None, typer.Argument(help="Changes to it, as key.subkey=value.")]


def _experiment(config: Path, changes: list[str] | None, verb: str = "train") -> Any:
    from training.experiments import Experiment

    return Experiment.read(config, changes or [], verb)


def _dialogue_config(config: Path, changes: list[str] | None) -> Any:
    settings = _experiment(config, changes).config
    if settings.task != "turntaking":
        raise InputError(f"{config}: this command needs a config with task: turntaking")
    return settings


@app.command(epilog="Example: python -m training prepare training/configs/swedish.yaml")
def prepare(config: Config, changes: Changes = None) -> None:
    """Cache a corpus, and list what is skipped and why."""
    _experiment(config, changes).prepare()


@app.command(
    epilog="Example: python -m training train training/configs/turn.yaml seed=2 out=runs/2"
)
def train(config: Config, changes: Changes = None) -> None:
    """Train one model, or go on with an interrupted run, and say whether it is of use."""
    experiment = _experiment(config, changes)
    experiment.prepare_and_train()
    print(f"The model is {experiment.config.model_folder}")
    print(experiment.verdict())


@app.command(epilog="Example: python -m training test training/configs/swedish.yaml")
def test(config: Config, changes: Changes = None) -> None:
    """Score a trained model on the test split."""
    experiment = _experiment(config, changes)
    experiment.test()
    print(experiment.report({config.stem: [experiment.config.out]}))
    print(f"All scores are in {experiment.config.out}")


@app.command(epilog="Example: python -m training sweep training/configs/paper.yaml")
def sweep(config: Config, changes: Changes = None) -> None:
    """Train and test every variant with every seed, and write the tables."""
    from training.sweep import sweep as run_sweep

    experiment = _experiment(config, changes, "sweep")
    print(run_sweep(experiment))
    print(f"All tables are in {experiment.config.out}")


@app.command(
    epilog="Example: python -m training lexicon training/configs/asl.yaml --sign-language ase"
)
def lexicon(
    config: Config,
    sign_language: Annotated[str, typer.Option(help="Its ISO 639-3 code: ase is ASL, gsg DGS.")],
    changes: Changes = None,
    model: Annotated[str | None, typer.Option(help="By default, the config's own.")] = None,
) -> None:
    """Compute the forms that the robot signs a model's words or letters with."""
    from sign_turntaking.core.bundled import find_model
    from training.lexicon.command import make_lexicon

    experiment = _experiment(config, changes)
    folder = find_model(model or str(experiment.config.model_folder))
    print(make_lexicon(experiment.config, folder, sign_language))


@app.command(epilog="Example: python -m training events dialogue.eaf --json")
def events(
    file: Annotated[Path, typer.Argument(help="An ELAN file of a dialogue.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    config: Annotated[Path | None, typer.Option(help="Take tiers and events from this.")] = None,
) -> None:
    """Count a dialogue's turn-taking events."""
    from training.turntaking.counts import count_file

    counts = count_file(file, _dialogue_config(config, None) if config else None)
    if as_json:
        print(json.dumps(counts))
        return
    print(f"{counts.pop('windows')} windows")
    for kind, count in counts.items():
        print(f"{kind:<20}{count['events']:>6} events{count['frames']:>8} frames")


@app.command(epilog="Example: python -m training score hypotheses.txt references.txt --json")
def score(
    hypotheses: Annotated[Path, typer.Argument(help="One sentence a line, in UTF-8.")],
    references: Annotated[Path, typer.Argument(help="Likewise, in the same order.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score translations: BLEU-1 to 4, chrF and ROUGE-L."""
    from sign_translation.sentences.metrics import text_scores
    from training.common.index_tables import read_text

    said, meant = (read_text(path).splitlines() for path in (hypotheses, references))
    if len(said) != len(meant) or not meant:
        raise InputError(f"{hypotheses}: has {len(said)} lines, and {references} has {len(meant)}")
    scores = text_scores(said, meant)
    print(
        json.dumps(scores) if as_json else "\n".join(f"{k:<8}{v:6.2f}" for k, v in scores.items())
    )


@app.command(epilog="Example: python -m training homonyms dgs/eaf --out homonyms.csv")
def homonyms(
    source: Annotated[Path, typer.Argument(help="An ELAN file, or a folder of them.")],
    out: Annotated[Path, typer.Option(help="A new table of form, sense and count.")],
    form_tiers: Annotated[str | None, typer.Option(help="A regular expression.")] = None,
    sense_tiers: Annotated[str | None, typer.Option(help="Likewise.")] = None,
) -> None:
    """List the signs that have one form and several meanings."""
    from training.common.result_tables import write_csv
    from training.translation.data.homonym_lists import HomonymSource, read_homonyms

    if out.exists():
        raise InputError(f"{out}: exists already; remove it or name another file")
    given = {"path": source, "form_tiers": form_tiers, "sense_tiers": sense_tiers}
    forms = read_homonyms(HomonymSource.parse({k: v for k, v in given.items() if v}, source))
    rows = [{"form": f, "sense": s, "count": n} for f in forms for s, n in forms[f].most_common()]
    write_csv(out, ["form", "sense", "count"], rows)
    print(f"{len(forms)} forms with {len(rows)} senses are in {out}")


@app.command(epilog="Example: python -m training download training/configs/paper.yaml")
def download(
    config: Config,
    changes: Changes = None,
    accept_licence: Annotated[bool, typer.Option(help="You have read it, and accept.")] = False,
    site: Annotated[str | None, typer.Option(help="A mirror of the corpus's site.")] = None,
) -> None:
    """Fetch the config's choice of the Public DGS Corpus, after showing its licence."""
    from training.turntaking.data import dgs_download

    def consent(licence: str) -> bool:
        print(licence)
        return accept_licence or (sys.stdin.isatty() and typer.confirm("Do you accept it?"))

    corpus = _dialogue_config(config, changes).corpus
    if corpus.kind != "dgs":
        raise InputError(f"{config}: only a corpus of kind dgs can be downloaded")
    site = site or dgs_download.SITE
    for file in dgs_download.download(corpus.folder, corpus.selection, site, consent):
        print(f"skipped {file}: the site does not have it")


@app.command(
    epilog="Example: python -m training compose training/configs/turn.yaml --to cache/made"
)
def compose(
    config: Config,
    to: Annotated[Path, typer.Option(help="A new folder.")],
    changes: Changes = None,
    seconds: Annotated[int, typer.Option(min=1, help="Of each dialogue, at most.")] = 120,
) -> None:
    """Write the config's composed dialogues as files in the DGS Corpus's layout."""
    from training.turntaking.data.dgs_writer import write_corpus

    settings = _dialogue_config(config, changes)
    write_corpus(to, settings.corpus, settings.cache, seconds, settings.prepare_workers)


@app.command(epilog="Example: python -m training demo-bag $SIGN_DATA/intel/signs out/demo_bag")
def demo_bag(videos: Path, bag: Path) -> None:
    """Make the demo's recording from the Intel sample videos."""
    from training.demo_recording import write_demo

    write_demo(videos, bag)


if __name__ == "__main__":
    run_app(app)
