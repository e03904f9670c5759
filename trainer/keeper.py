"""The leading process's work between steps: validate, keep the best model, log and save."""

import math
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from argent import __version__, terminal
from argent.atomic import replacing
from argent.card import card
from argent.checkpoint import Checkpoint
from argent.data.dataset import DataSet
from argent.errors import InputError
from argent.evaluation import case_errors, summarise, table_for
from argent.nn import Network
from argent.trust import Ranges
from trainer import rehearsal
from trainer.learner import Learner, learning_rate
from trainer.plan import Plan
from trainer.run import Run
from trainer.tuning import Tuning, validation_errors

_VALIDATIONS = 10  # in a run, at the least
_LOSS_SECONDS = 1.0  # between rows of the loss, or a hundredth of the time so far
_PLOT_SECONDS = 30.0
_CALIBRATE = "run: python -m trainer calibrate MODEL DATA.h5"


class Keeper:
    """Validation falls on fixed steps and not by the clock, so that a seed gives one model."""

    def __init__(
        self, data: DataSet, run: Run, plan: Plan, learner: Learner, tuning: Tuning | None
    ) -> None:
        self.data, self.run, self.learner, self.tuning = data, run, learner, tuning
        self.state, self.start = plan.state, plan.start
        self.training = plan.state.settings.training
        splits = [split for split in ("train", "validation") if split in data.splits]
        self.tables = {split: table_for(self.start, data, split) for split in splits}
        #: The cases that choose the model.
        self.split = splits[-1]
        self._mark, self._saved_at = self._marks(), self.state.seconds
        self._plotted_at = time.monotonic()
        self._since_row, self._since_validation = list[float](), list[float]()
        if not plan.saved:
            run.clear()
            if tuning:
                self.start.save(run.start)
        self.board = run.board(self.state.step + 1 if plan.saved else None)
        if plan.saved:
            run.card.unlink(missing_ok=True)  # only a finished run has one
            self._save()
        else:
            self._validate()

    def note(self, losses: list[float]) -> None:
        state = self.state
        self._since_row += losses
        self._since_validation += losses
        due = self._mark != (mark := self._marks())
        last = 60 * state.losses[-1]["minutes"] if state.losses else -math.inf
        if due or state.seconds - last > max(_LOSS_SECONDS, state.seconds / 100):
            self._log_loss()
        if due:
            self._mark = mark
            self._validate()
        elif state.seconds - self._saved_at >= self.training.save_seconds:
            self._save()

    def pause(self) -> None:
        self._log_loss()
        self._save()
        self._completed(self._best()).save(self.run.model)
        self.run.draw(self.state)

    def finish(self) -> Checkpoint:
        """Measure the chosen model. Only now, when nothing is left to choose, are tests read."""
        data, network, errors = self.data, self._best(), {}
        self.run.draw(self.state)
        for split in [s for s in ("validation", "test") if s in data.splits] or ["train"]:
            table = table_for(self.start, data, split)
            with terminal.bar(f"Measuring the {split} shapes") as bar:
                found = case_errors(data.problem, network, table, None, bar.show)
                errors[split] = summarise(found, data, table)
                bar.show(1)
        best = replace(self._completed(network), errors=errors)
        if self.tuning:
            report = self.tuning.report(network, data) | {"changed": self.state.chosen > 0}
            best.provenance["fine_tuning"] = report
        best.save(self.run.model)
        if (calibrated := self._calibrated(best)) is not best:
            (best := calibrated).save(self.run.model)
        with replacing(self.run.card) as draft:
            draft.write_text(card(best), encoding="utf-8")
        return best

    def close(self) -> None:
        self.board.close()

    def _calibrated(self, model: Checkpoint) -> Checkpoint:
        if not self.training.calibrate or (self.tuning and not self.state.chosen):
            return model
        try:
            from trainer.calibrating import TooFew, calibrated
        except ModuleNotFoundError:
            terminal.say(
                f"Error estimates and intervals need the full install. There, {_CALIBRATE}"
            )
            return model
        try:
            return calibrated(
                model, self.data, self.tuning.old if self.tuning and self._remembers else None
            )
        except TooFew as few:
            terminal.say(f"The model is not calibrated: {few} With more, {_CALIBRATE}")
            return few.model
        except InputError as error:
            terminal.say(f"The model is not calibrated: {error}")
            return model

    def _marks(self) -> tuple[int, int, int]:
        """They change at each tenth, each `validate_steps`, and steps 100, 200, 400 and 800."""
        step, tenths = self.state.step, int(min(self.state.fraction, 1) * _VALIDATIONS)
        return tenths, step // self.training.validate_steps, min(step // 100, 8).bit_length()

    def _where(self) -> dict[str, float]:
        return {"step": self.state.step, "minutes": round(self.state.seconds / 60, 4)}

    def _log_loss(self) -> None:
        if self._since_row:
            state, loss = self.state, float(np.mean(self._since_row))
            self._since_row = []
            state.losses.append(self._where() | {"done": min(state.fraction, 1), "loss": loss})
            self.run.write_losses(state)
            self.board.add_scalar("training/loss", loss, state.step)
            rate = learning_rate(self.training, state.step, state.fraction)
            self.board.add_scalar("training/rate", rate, state.step)

    def _validate(self) -> None:
        state, network, table = self.state, self.learner.network, self.tables[self.split]
        errors = validation_errors(self.start, network, table)
        if not np.isfinite(errors).all():
            raise self.run.diverged(state.step if state.history else None)
        named = zip(self.data.problem.scored, errors.tolist(), strict=True)
        scores = {f"{self.split}_{name}": error for name, error in named}
        if self.tuning and self.tuning.checked:
            scores["old_rise"] = self.tuning.forgotten(network)
        for name, value in scores.items():
            self.board.add_scalar(name.replace("_", "/", 1), value, state.step)
        self.board.flush()
        losses, self._since_validation = self._since_validation, []
        rate = learning_rate(self.training, state.step, state.fraction)
        loss = float(np.mean(losses)) if losses else math.nan
        state.history.append(self._where() | {"rate": rate, "loss": loss} | scores)

        safe = self.tuning.safest(network) if self.tuning and state.step else network
        if safe and safe is not network:
            errors = validation_errors(self.start, safe, table)
        if safe and errors.mean() < state.best:
            state.best, state.chosen = float(errors.mean()), state.step
            self._described(safe).save(self.run.model)
        self._save()

    def _save(self) -> None:
        self.run.save(self.state, self.learner.state())
        self._saved_at = self.state.seconds
        if time.monotonic() - self._plotted_at > _PLOT_SECONDS:
            self.run.draw(self.state)
            self._plotted_at = time.monotonic()

    def _best(self) -> Network:
        network = Checkpoint.load(self.run.model).network
        return network.to(self.learner.network.feature_mean.device)

    @property
    def _remembers(self) -> bool:
        """Whether the model still answers for the cases of the one that it started from."""
        return bool(self.tuning and (self.training.rehearse or not self.state.chosen))

    def _described(self, network: Network) -> Checkpoint:
        data, start, train = self.data, self.start, self.tables["train"]
        seen = {name: values[train.cases] for name, values in data.inputs.items()}
        if not self._remembers:
            ranges = Ranges.of(data.problem, seen, train.measures)
        elif self.state.chosen:
            earlier = _cases_behind(start.provenance)
            ranges = start.ranges.widened(earlier, data.problem, seen, train.measures)
        else:
            ranges = start.ranges
        keep, remembers = self.training.keep_shapes, self._remembers
        calibration, novelty = (start.calibration, start.novelty) if remembers else (None, None)
        if calibration and self.state.chosen:
            calibration = calibration.outdated()
        if novelty and len(novelty.known) and not keep:  # the estimates rest on those cases
            calibration, novelty = None, None
        return replace(
            start,
            network=network,
            ranges=ranges,
            errors={},
            provenance=self._provenance(),
            examples=((self.tuning and start.examples) or data.examples) if keep else {},
            rehearsal=start.rehearsal if keep and remembers else {},
            atlas=start.atlas if keep and remembers else None,
            novelty=novelty,
            calibration=calibration,
            witnesses=start.witnesses if keep and remembers else {},
        )

    def _completed(self, network: Network) -> Checkpoint:
        """With a sample of this run's cases too, if it has learned them."""
        model, megabytes = self._described(network), self.training.rehearsal_megabytes
        if not self.training.keep_shapes or (self.tuning and not self.state.chosen):
            return model
        earlier = model.rehearsal
        if self._remembers and not earlier and self.tuning and (old := self.tuning.old):
            splits = [split for split in ("train", "validation") if split in old.splits]
            tables = {split: table_for(model, old, split) for split in splits}
            earlier = rehearsal.sample(network, tables, megabytes, {})
        new = model.provenance["data"]["splits"]["train"]["cases"]
        share = new / _cases_behind(model.provenance) if earlier else 1.0
        sample = rehearsal.sample(network, self.tables, megabytes, earlier, share)
        return replace(model, rehearsal=sample)

    def _provenance(self) -> dict[str, Any]:
        """It holds no paths, since a model is passed on."""
        data, state, settings = self.data, self.state, self.state.settings
        counts = {
            split: {"cases": int(chosen.sum()), "shapes": len(set(data.shape_ids[chosen]))}
            for split in sorted(set(data.splits))
            for chosen in [data.splits == split]
        }
        source = {
            "command": data.provenance["command"],
            "identity": data.identity,
            "failed": len(data.provenance["failures"]),
            "splits": counts,
            "leaks": sum(n["shapes"] for n in counts.values()) > len(set(data.shape_ids)),
            "credit": data.provenance.get("credit", ""),
        }
        return settings.tables() | {
            "release": __version__,
            "preset": settings.preset,
            "data": source,
            "init": self.start.provenance if self.tuning else None,
            "rehearsed_in_full": bool(settings.old),
            "changes": settings.changes(data.problem),
            "steps": state.step,
            "minutes": state.seconds / 60,
            "hardware": state.hardware,
        }


def _cases_behind(provenance: Mapping[str, Any]) -> int:
    own = int(provenance["data"]["splits"]["train"]["cases"])
    return own + (_cases_behind(provenance["init"]) if provenance["init"] else 0)
