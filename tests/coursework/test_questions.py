"""Each question's tests, as Otter built them, against wrong answers and right ones. All in one process."""

import ast
import io
import runpy
import zipfile
from pathlib import Path

import nbformat
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::RuntimeWarning")]
ANSWERS = {
    path.stem: runpy.run_path(str(path)) for path in sorted(Path(__file__).with_name("answers").glob("*.py"))
}
QUESTIONS = [(name, question) for name, answers in ANSWERS.items() for question in answers["MISTAKES"]]
MISTAKES = [
    (name, question, mistake)
    for name, question in QUESTIONS
    for mistake in ANSWERS[name]["MISTAKES"][question]
]


def solve(assignment, question):
    """The solutions' names, the cell that answers this question, and the names that it defines."""
    cells = [cell for cell in nbformat.reads(assignment.solutions, 4).cells if cell.cell_type == "code"]
    answers = {
        check.source.split('"')[1]: cell.source
        for cell, check in zip(cells, cells[1:], strict=False)
        if check.source.startswith("grader.check(")
    }
    names = {}
    exec("\n".join([cells[1].source.replace("setup()", ""), *answers.values()]), names)
    return names, answers[question], [node.name for node in ast.parse(answers[question]).body]


def run_tests(assignment, question, names, visible_only=False):
    from otter.test_files.exception_test import ExceptionTestFile

    with zipfile.ZipFile(io.BytesIO(assignment.autograder)) as archive:
        tests = ExceptionTestFile.from_string(archive.read(f"tests/{question}.py").decode())
    tests.test_cases = [case for case in tests.test_cases if not (visible_only and case.hidden)]
    tests.run(names)
    return tests


def test_every_code_question_has_mistakes_to_try(assignments):
    assert [(name, question) for name, each in assignments.items() for question in each.code] == QUESTIONS


@pytest.mark.parametrize(("name", "question"), QUESTIONS)
def test_a_right_answer_written_another_way_gets_full_marks(assignments, name, question):
    names, _, defined = solve(assignments[name], question)
    tests = run_tests(assignments[name], question, names | {each: ANSWERS[name][each] for each in defined})
    assert tests.score == tests.possible > 0, tests.summary()


@pytest.mark.parametrize(("name", "question", "mistake"), MISTAKES)
def test_a_mistake_loses_points(assignments, name, question, mistake):
    names, source, _ = solve(assignments[name], question)
    edits = ANSWERS[name]["MISTAKES"][question][mistake]
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source, "The solution has changed, so this mistake must be written anew."
        source = source.replace(old, new)
    exec(source, names)
    tests = run_tests(assignments[name], question, names)
    assert tests.score < tests.possible
    assert not any(slip in tests.summary() for slip in ("NameError", "TypeError")), (
        "It must be a working answer."
    )


@pytest.mark.parametrize(("name", "question"), QUESTIONS)
def test_hard_coding_the_visible_case_earns_no_hidden_points(assignments, name, question):
    names, _, defined = solve(assignments[name], question)
    said = {each: [] for each in defined}

    def recording(each):
        def call(*args, **kwargs):
            said[each].append(names[each](*args, **kwargs))
            return said[each][-1]

        return call

    def replaying(each):
        return lambda *args, **kwargs: said[each].pop(0) if len(said[each]) > 1 else said[each][0]

    visible = run_tests(assignments[name], question, {each: recording(each) for each in defined}, True)
    tests = run_tests(assignments[name], question, {each: replaying(each) for each in defined})
    assert visible.passed_all and tests.score == visible.score < tests.possible / 2
