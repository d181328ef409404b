"""The functions are the commands: the same flags, reports and failures."""

import html
import inspect
import json
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import verify

import embedverify

COMMANDS = [name for name in embedverify.__all__ if name.islower()]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_keywords_are_the_flags(command):
    flags = set(re.findall(r"(?m)^ {2,6}--([a-z-]+)", verify(command, "--help", check=True).stdout)) - {"version"}
    if command == "inspect":  # which always returns the JSON
        flags.remove("format")
    parameters = inspect.signature(getattr(embedverify, command)).parameters.values()
    assert {p.name.replace("_", "-") for p in parameters if p.kind is p.KEYWORD_ONLY} == flags


def test_a_report_is_the_commands(x):
    line = (
        "compress vectors.npy --queries queries.npy --codec int8,bits --rescore 1,2 --rows 1000000 --k 5 --format json"
    )
    want = json.loads(verify(*line.split()).stdout)
    report = embedverify.compress(
        x, queries=np.load("queries.npy"), codec=["int8", "bits"], rescore=np.array([1, 2]), rows=1e6, k=5
    )
    assert report.json == want
    assert [(m.id, m.case, m.value) for m in report.measures] == [
        (m["id"], m["case"], m["value"]) for m in want["measures"]
    ]


def test_a_failure_names_its_cause_and_rows(x, ids):
    first = embedverify.data(x, ids=ids, only="health/*")
    assert first and first.causes == first.bad_rows == []
    first.raise_for_failure()

    report = embedverify.data(np.load("broken.npy"), ids=ids, only=["health/*", "drift/*"], baseline=first)
    assert not report and report.verdict == "fail"
    assert [(c.cause, c.rows) for c in report.causes] == [("wrong-ids", 200)]
    assert [(bad.row, bad.id) for bad in report.bad_rows] == list(enumerate(ids))[1000:]
    assert [r.id for r in report.results if r.verdict == "fail"] == ["drift/rows"]
    with pytest.raises(AssertionError, match=r"(?s)^FAIL.*wrong-ids.*report\.bad_rows"):
        report.raise_for_failure()


def test_a_history_is_a_table_and_a_page(x, ids):
    for name in "vectors.npy", "broken.npy":
        embedverify.data(name, ids=ids, history="state", only="health/finite,drift/rows")
    runs = embedverify.history("state")
    assert "wrong-ids" in runs.text and runs.html.startswith("<!doctype html>")


def test_judgements_and_results_as_dicts_or_row_numbers(x, ids):
    names, nearest = np.array([f"q,{i}" for i in range(50)]), np.arange(50)[:, np.newaxis] + [1, 0]
    keywords = {"ids": ids, "queries": x[:50], "query_ids": names, "k": 2, "only": "search/relevance"}
    qrels = {name: {ids[i]: np.int64(1)} for i, name in enumerate(names)}
    for results in nearest, dict(zip(names, np.array(ids)[nearest])):
        report = embedverify.search(x, qrels=qrels, results=results, **keywords)
        assert 0.5 in [m.value for m in report.measures if m.id == "search/mrr"]  # the relevant row is second


def test_exit_2_is_an_error_with_the_commands_message():
    message = verify("data", "absent.npy").stderr.removeprefix("verify: ").strip()
    with pytest.raises(embedverify.Error) as caught:
        embedverify.data("absent.npy")
    assert str(caught.value) == message


def test_tolerances_switches_and_classes_with_commas(x):
    labels = ["a,b", "c\\d", "e"] * 400
    keywords = {"only": "health/zero-rows", "tolerance": {"health/zero-rows": 0.25}, "classes": labels[:2]}
    report = embedverify.data(x, labels=labels, normalize=True, standardize=False, **keywords)
    settings = report.json["settings"]
    assert (settings["normalize"], settings["standardize"], settings["classes"]) == (True, False, labels[:2])
    assert report.results[0].tolerance == 0.25


def test_files_are_saved_as_keywords_or_a_config_file_ask(x):
    Path("verify.toml").write_text('out = "a.md"\nbad-rows = "a.csv"\nonly = "health/finite"\nnormalize = true\n')
    embedverify.data(x, config="verify.toml")
    report = embedverify.data(
        x, config="verify.toml", out=["b.md", Path("b,c.json")], normalize=False, format="markdown"
    )
    assert Path("a.md").exists() and Path("a.csv").exists()
    assert Path("b.md").read_text() == report.text
    assert json.loads(Path("b,c.json").read_text())["settings"]["normalize"] is False


def test_warnings_are_pythons(x):
    with pytest.warns(embedverify.ReportWarning, match="letter case") as caught:
        embedverify.data(x, labels=["spam", "Spam"] * 600, only="health/finite")
    assert caught[0].filename == __file__


def test_a_notebook_gets_the_page_in_a_frame(x):
    report = embedverify.data(x, labels=['"><script>', "b"] * 600, only="health/finite")
    page = re.fullmatch(r'<iframe sandbox srcdoc="([^"<>]*)"[^<>]*></iframe>', report._repr_html_())[1]
    assert html.unescape(page) == report.html
    assert report.html.startswith("<!doctype html>") and "<script" not in report.html
