"""Holds `verify predict --classifier logistic` and `--target` to classifiers that are really trained.

    python targets.py VERIFY SEED CACHE SET.npz...

Each set holds the rows as `x`, and their classes, from 0, as `y`. The true learning curves take
a few minutes, and are kept in the folder CACHE. It needs NumPy, SciPy and scikit-learn.
"""

import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg
import scipy.sparse
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import train_test_split

PILOT_ROWS, PILOTS, TRAINING_SETS, MOST_ROWS = 300, 16, 5, 2400
GAMMAS = np.array([1, 3, 10, 30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6])
BANDWIDTHS = np.array([0.25, 1, 4])
# The targets are the true accuracies at these sizes, in turn.
NEEDED = [100, 200, 400, 800]

# A curve has, for each size, the accuracy of each classifier that was trained.
Curve = dict[int, np.ndarray]


def splits(y: np.ndarray) -> Iterator[tuple[int, list[tuple[np.ndarray, np.ndarray]]]]:
    """Yields sizes up to four fifths of the rows, each with its training and test rows."""
    rows, most = np.arange(len(y)), min(MOST_ROWS, int(0.8 * len(y)))
    for size in [s for s in (50, 100, 200, 400, 800) if s < most / 1.25] + [most]:
        if size >= 0.79 * len(y):
            order = np.random.default_rng(1).permutation(len(y))
            yield size, [(np.setdiff1d(order, order[k::5]), order[k::5]) for k in range(5)]
        else:
            count = 2 if size > 2000 else 3 if size > 300 else 6
            yield size, [train_test_split(rows, train_size=size, stratify=y, random_state=k) for k in range(count)]


def logistic(x: Any, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> float:
    folds = min(5, max(2, np.bincount(y[train]).min()))
    return LogisticRegressionCV(cv=folds).fit(x[train], y[train]).score(x[test], y[test])


def lssvm(distances: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Returns the accuracy by bandwidth and gamma."""
    labels, accuracy = 2.0 * np.eye(y.max() + 1)[y[train]] - 1, np.zeros((len(BANDWIDTHS), len(GAMMAS)))
    for b, bandwidth in enumerate(BANDWIDTHS):
        within, across = (np.exp(-distances[np.ix_(rows, train)] / bandwidth) for rows in (train, test))
        within, across = (k - within.mean(0) for k in (within, across))
        within, across = (k - k.mean(1, keepdims=True) for k in (within, across))
        values, vectors = scipy.linalg.eigh(within, driver="evd")
        along, across = vectors.T @ (labels - labels.mean(0)), across @ vectors
        for g, gamma in enumerate(GAMMAS):
            scores = across @ (along / (np.maximum(values, 0)[:, None] + len(train) / gamma))
            accuracy[b, g] = np.mean((scores + labels.mean(0)).argmax(1) == y[test])
            if y.max() == 1 and gamma < 100:  # at a small gamma the threshold is near the mean label
                accuracy[b, g] = max(accuracy[b, g], np.mean(scores.argmax(1) == y[test]))
    return accuracy


def scaled_distances(x: np.ndarray) -> np.ndarray:
    gram = (x - x.mean(0, dtype=float)) @ (x - x.mean(0, dtype=float)).T
    distances = np.diag(gram)[:, None] + np.diag(gram) - 2 * gram
    return distances / distances.mean()


def true_curves(x: np.ndarray, distances: np.ndarray, y: np.ndarray, cache: Path) -> dict[str, Curve]:
    if not cache.exists():
        stored = scipy.sparse.csr_matrix(x) if np.mean(x == 0) > 0.9 else x
        found: dict[str, dict[int, list[Any]]] = {"logistic": {}, "lssvm": {}}
        for size, pairs in splits(y):
            found["logistic"][size] = [logistic(stored, y, *pair) for pair in pairs]
            found["lssvm"][size] = [lssvm(distances, y, *pair).tolist() for pair in pairs]
        cache.write_text(json.dumps(found))
    return {
        name: {int(size): np.array(a) for size, a in curve.items()}
        for name, curve in json.loads(cache.read_text()).items()
    }


def lssvm_reaching(
    distances: np.ndarray, y: np.ndarray, answer: dict[str, Any], target: float, rng: np.random.Generator
) -> float:
    """Trains LS-SVMs as an answer says, on at most four fifths of the rows. Returns the share that reach the target."""
    size = min(int(answer["value"]), MOST_ROWS, int(0.8 * len(y)))
    reached = []
    for state in rng.integers(2**32, size=TRAINING_SETS):  # not the splits that set the target
        train, test = train_test_split(np.arange(len(y)), train_size=size, stratify=y, random_state=state)
        within, across = (np.exp(-distances[np.ix_(rows, train)] / answer["bandwidth"]) for rows in (train, test))
        within[np.diag_indices(size)] += answer["value"] / answer["gamma"]
        labels = 2.0 * np.eye(y.max() + 1)[y[train]] - 1
        solved = scipy.linalg.solve(within, np.c_[labels, np.ones(size)], assume_a="pos")
        intercepts = solved[:, :-1].sum(0) / solved[:, -1].sum()
        scores = across @ (solved[:, :-1] - solved[:, -1:] * intercepts) + intercepts
        given = scores.argmax(1)
        if rule := re.search(r'"(\d)" if it is over the mean training label (plus|minus) (\S+);', answer["note"]):
            second, offset = int(rule[1]), float(rule[3]) * (1 if rule[2] == "plus" else -1)
            given = np.where(scores[:, second] > labels[:, second].mean() + offset, second, 1 - second)
        reached.append(np.mean(given == y[test]) >= target)
    return float(np.mean(reached))


def share_reaching(curve: Curve, rows: float, target: float) -> float:
    """Moves the classifiers of the nearest size along the mean curve, and returns the share that reach the target."""
    sizes = np.array(list(curve))
    mean = np.interp(np.log(rows), np.log(sizes), [a.mean() for a in curve.values()])
    nearest = curve[sizes[np.argmin(np.abs(np.log(sizes / rows)))]]
    return float(np.mean(nearest - nearest.mean() + mean >= target))


def predict(verify: str, x: np.ndarray, y: np.ndarray, *flags: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/x.npy", x)
        np.save(f"{folder}/y.npy", y)
        command = [
            verify,
            "predict",
            f"{folder}/x.npy",
            "--labels",
            f"{folder}/y.npy",
            "--all-classes",
            "--twins",
            "3",
            "--format",
            "json",
            *flags,
        ]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["measures"]


def trials(verify: str, seed: int, cache: Path, path: Path) -> Iterator[dict[str, Any]]:
    x, y = np.load(path)["x"], np.load(path)["y"]
    distances = scaled_distances(x)
    for name, curve in true_curves(x, distances, y, cache / f"{path.stem}.json").items():
        best = {size: a.mean(0).max() for size, a in curve.items()}
        rising, logs = np.maximum.accumulate(list(best.values())), np.log(list(best))
        sizes = [size for size in best if size > PILOT_ROWS]
        for k in range(PILOTS):
            target = min(0.99, np.interp(np.log(NEEDED[k % len(NEEDED)]), logs, rising))
            needed = np.exp(np.interp(target, rising + 1e-9 * logs, logs))
            rng = np.random.default_rng([seed, k])
            rows = rng.permutation(len(y))[:PILOT_ROWS]
            measures = predict(
                verify,
                x[rows],
                y[rows],
                f"--classifier={name}",
                f"--target={target}",
                "--train-size=" + ",".join(map(str, sizes)),
            )
            trial = {"set": path.stem, "classifier": name, "needed": NEEDED[k % len(NEEDED)]}
            trial["errors"] = [m["value"] - best[m["train_size"]] for m in measures if m["id"] == "predict/accuracy"]
            for m in measures:
                if m["id"] == "predict/rows-needed":
                    trial["reached"] = (
                        share_reaching(curve, m["value"], target)
                        if name == "logistic"
                        else lssvm_reaching(distances, y, m, target, rng)
                    )
                    trial["ratio"] = m["value"] / needed
            yield trial


def line(name: str, found: list[dict[str, Any]]) -> str:
    errors, answered = 100 * np.concatenate([t["errors"] for t in found]), [t for t in found if "ratio" in t]
    reached, ratio = np.mean([t["reached"] for t in answered]), np.median([t["ratio"] for t in answered])
    forecast = f"{np.abs(errors).mean():.1f} | {errors.mean():+.1f}"
    return f"| {name} | {len(found)} | {forecast} | {len(answered)} | {reached:.0%} | {ratio:.1f} |"


def main(verify: str, seed: str, cache: str, *sets: str) -> None:
    warnings.simplefilter("ignore")
    Path(cache).mkdir(exist_ok=True)
    found = [trial for path in sets for trial in trials(verify, int(seed), Path(cache), Path(path))]
    print("| classifier | pilots | error: mean | bias | gave a number | reached | asked ÷ needed |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in "logistic", "lssvm":
        own = [t for t in found if t["classifier"] == name]
        print(line(name, own))
        for key in "needed", "set":
            for value in dict.fromkeys(t[key] for t in own):
                print(line(f"{name}, {key} {value}", [t for t in own if t[key] == value]))


if __name__ == "__main__":
    main(*sys.argv[1:])
