"""A model's card in Markdown: its data, training, errors and limits, all from its checkpoint."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from argent.checkpoint import Checkpoint
from argent.problems.description import Problem


def card(checkpoint: Checkpoint) -> str:
    facts = checkpoint.provenance
    data, splits = facts["data"], facts["data"]["splits"]
    counts = ", ".join(
        f"{n['cases']:,} {s} cases ({n['shapes']:,} shapes)" for s, n in splits.items()
    )
    tuning = facts.get("fine_tuning")
    spans = checkpoint.ranges.inputs | checkpoint.ranges.measures
    ranges = [(name, f"{span.low:.4g}", f"{span.high:.4g}") for name, span in spans.items()]
    left_out = "Cases left out at import" if checkpoint.problem.origin else "Failed cases, left out"
    leaks = "No shape is in two splits."
    if data.get("leaks"):
        leaks = "Some shapes are in two splits, so the errors flatter the model on new shapes."
    sections = [
        f"# {checkpoint.problem.title}: model card",
        _network(checkpoint),
        "## Data",
        f"    {data['command']}",
        f"{counts}. {leaks} {left_out}: {data['failed']}.",
        *_credits(facts),
        "## Training",
        *_training(facts),
        "## Errors",
        *_errors(checkpoint.errors, checkpoint.problem),
        *(["## Fine-tuning", tuning_report(tuning)] if tuning else []),
        "## Estimates",
        estimates(checkpoint),
        "## Limits",
        "Trust falls outside these ranges of the training set. Within them the error still varies "
        "from shape to shape, so verify a design before relying on it.",
        table(("Input or measure of the shape", "From", "To"), ranges),
        *_disclosures(checkpoint),
    ]
    return "\n\n".join(sections) + "\n"


def error_table(summary: Mapping[str, Any]) -> str:
    """`summary` is one split, as `argent.evaluation.summarise` gives it."""
    rows = [
        (
            family,
            f"{group['cases']:,}",
            target,
            *(percent(errors[key]) for key in ("mean", "median", "p90", "worst")),
            f"{errors['mae']:.1e}",
        )
        for family, group in summary.items()
        for target, errors in group["targets"].items()
    ]
    return table(
        ("Shapes", "Cases", "Field", "Mean", "Median", "90th percentile", "Worst", "MAE"), rows
    )


def estimates(checkpoint: Checkpoint) -> str:
    if not (found := checkpoint.calibration):
        return "It is not calibrated, so it gives no error estimates and no intervals."
    when = ", before it was fine-tuned" * found.inherited
    intervals = f"Its 90% intervals were measured on {found.bounding_shapes:,} shapes."
    intervals = intervals if found.bounding_shapes else "It has no intervals."
    return (
        f"Its error estimates were learned on {found.shapes:,} validation shapes{when}. On shapes "
        f"left out of that fit, their rank correlation with the true error is "
        f"{found.correlation:.2f}. {intervals} "
        f"Trust is low above {found.error_limit:.1f} times the usual error."
    )


def tuning_report(tuning: Mapping[str, Any]) -> str:
    """The errors before and after fine-tuning, and what they are worth."""
    rows = [
        (f"{part['cases']:,} {age} {part['split']}", name, percent(before), percent(after))
        for age in ("new", "old")
        if (part := tuning[age])
        for name, (before, after) in part["errors"].items()
    ]
    return "\n\n".join(
        [
            "Mean relative L2 errors:",
            table(("Cases", "Field", "Before", "After"), rows),
            " ".join(tuning_notes(tuning)),
        ]
    ).strip()


def tuning_notes(tuning: Mapping[str, Any]) -> list[str]:
    new, old, notes = tuning["new"], tuning["old"], []
    if not tuning["changed"]:
        notes.append(
            "The weights are unchanged: no step did better on the new cases and kept the old ones."
        )
    if new["split"] == "train":
        notes.append(
            "The new errors are on the very cases that it learned. Expect more on other designs."
        )
    elif new["split"] == "validation":
        notes.append("The new validation cases also chose the weights, which flatters them.")
    if not old:
        notes.append("The old cases were not at hand, so what it forgot is unknown.")
    elif old["sampled"]:
        notes.append(
            "The old errors are estimates from the sample in the model's file, "
            "which also chose the weights."
        )
    return notes


def percent(share: float) -> str:
    """With at least two digits that count."""
    decimals = 1 - math.floor(math.log10(100 * share)) if 1e-8 < share < 1e-3 else 2
    return f"{share:.{decimals}%}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _network(checkpoint: Checkpoint) -> str:
    a = checkpoint.network.architecture
    size = f"{sum(p.numel() for p in checkpoint.network.parameters()):,} parameters"
    features = f"`{checkpoint.features}` features"
    if not a.attends:
        return (
            f"A {'Point-' * (not a.parametric)}DeepONet with {size}: width {a.width}, {features}."
        )
    return (
        f"A {a.trunk}-attention ArGEnT with {size}: {a.layers} layers of width {a.width}, "
        f"{a.attention} attention, {features}."
    )


def _training(facts: Mapping[str, Any]) -> list[str]:
    training = facts["training"]
    length = (
        f"--minutes {training['minutes']:g}"
        if training["minutes"]
        else f"--steps {training['steps']}"
    )
    options = f"--preset {facts['preset']} --model {facts['architecture']['trunk']} {length}"
    options += " --init EARLIER" * bool(facts["init"])
    options += " --old OLD.h5" * bool(facts.get("rehearsed_in_full"))
    options += " --config CONFIG.toml" * bool(facts["changes"])
    changes = (
        f" CONFIG.toml sets {', '.join(f'`{c}`' for c in facts['changes'])}."
        if facts["changes"]
        else ""
    )
    judges = "validation" if "validation" in facts["data"]["splits"] else "training"
    return [
        *(_earlier(facts["init"]) if facts["init"] else []),
        f"    python -m trainer fit DATA.h5 --out DIR {options}",
        f"{facts['steps']:,} steps in {facts['minutes']:.1f} minutes ({facts['hardware']}). "
        f"The weights were chosen on the {judges} shapes.{changes}",
    ]


def _earlier(facts: Mapping[str, Any]) -> list[str]:
    count = facts["data"]["splits"]["train"]["cases"]
    return [
        *_training(facts),
        f"That is EARLIER below. It learned {count:,} cases of `{facts['data']['command']}`.",
    ]


def _credits(facts: Mapping[str, Any]) -> list[str]:
    """A fine-tuned model owes as much to the earlier data."""
    earlier = _credits(facts["init"]) if facts["init"] else []
    return list(dict.fromkeys(filter(None, [facts["data"].get("credit"), *earlier])))


def _disclosures(checkpoint: Checkpoint) -> list[str]:
    said = []
    if checkpoint.examples:
        said.append(f"It holds {len(checkpoint.examples)} of its training shapes, as examples.")
    if checkpoint.atlas:
        count = len(checkpoint.atlas.likenesses)
        said.append(f"It holds the names and thumbnails of {count:,} training shapes.")
    if checkpoint.witnesses:
        count = len(checkpoint.witnesses)
        said.append(f"It holds {count} validation designs, with their true quantities.")
    if checkpoint.rehearsal:
        train, validation = (
            len(checkpoint.rehearsal.get(f"{split}/norms", ())) for split in ("train", "validation")
        )
        said.append(
            f"So that fine-tuning does not forget, it holds a sample of {train} training and "
            f"{validation} validation cases: their inputs, geometry clouds, and fields at a few "
            "points. Their shapes can be roughly rebuilt from these."
        )
    way_out = "To share a model without them, train or resume it with `keep_shapes = false`."
    return ["## What the file discloses", " ".join([*said, way_out])] if said else []


def _errors(errors: Mapping[str, Any], problem: Problem) -> list[str]:
    if not errors:
        return ["Not measured yet, for the run has not finished."]
    split = next(split for split in ("test", "validation", "train") if split in errors)
    where = "8,192 of its vertices" if problem.errors_at_vertices else "uniform points"
    loads = " A case's figure is the mean over the preset loads." * bool(problem.loads)
    if means := [f"{field.name} − {field.mean:g}" for field in problem.fields if field.mean]:
        loads += f" Each field is first taken less its usual mean: {', '.join(means)}."
    truth = "the solver"
    if problem.origin:
        truth, where = "the imported results", "their nodes"
    if split == "train":
        loads += " No case was held out, so these errors say nothing of other designs."
    return [
        f"Relative L2 error of each {split} case against {truth}, at {where}, in fp32.{loads}",
        error_table(errors[split]),
    ]
