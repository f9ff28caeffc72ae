"""Checks that run inside a lesson's kernel, after its last cell. `namespace` is the notebook's globals."""

import contextlib
import gc
import io
import warnings


def extremes(control):
    if hasattr(control, "options"):
        places = range(len(control.options))
        is_slider = control.has_trait("continuous_update")
        return [("index", i) for i in ([places[0], places[-1]] if is_slider else places)]
    if isinstance(control.value, bool):
        return [("value", not control.value)]
    if hasattr(control, "base"):  # a logarithmic slider's ends are exponents
        return [("value", control.base**end) for end in (control.min, control.max)]
    return [("value", control.min), ("value", control.max)]


def drive(explorer):
    """Move each control to its ends, then all of them together. An error in `draw` propagates from here."""
    title, controls = explorer.draw.__name__, explorer.controls
    start = {name: control.value for name, control in controls.items()}
    first = bytes(explorer.picture.value)

    def draw_with(settings):
        for name, control in controls.items():
            control.unobserve(explorer.redraw, "value")
            setattr(control, *settings.get(name, ("value", start[name])))
            control.observe(explorer.redraw, "value")
        explorer.picture.value = b""
        explorer.redraw()
        assert bytes(explorer.picture.value).startswith(b"\x89PNG"), f"{title}: no figure at {settings}"
        return bytes(explorer.picture.value)

    assert draw_with({}) == first, f"{title} draws another figure after Run All: a shared global, or no seed?"
    for name, control in controls.items():
        pictures = {draw_with({name: setting}) for setting in extremes(control)}
        assert pictures != {first}, f"{title}: moving {name!r} changes nothing"
    if len(controls) > 1:
        for end in (0, -1):
            draw_with({name: extremes(control)[end] for name, control in controls.items()})


def drive_widgets(namespace, expected):
    from v2l_lite.teaching._explorer import Explorer

    explorers = [item for item in gc.get_objects() if type(item) is Explorer]
    assert len(explorers) >= expected, f"{expected} cells call explore, but {len(explorers)} widgets exist"
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.simplefilter("error", UserWarning)
        for explorer in explorers:
            drive(explorer)


def try_answers(namespace, stub, call, solution, wrong):
    def verdict(answer):
        scope, printed = dict(namespace), io.StringIO()
        exec(stub, scope)
        exec(answer, scope)
        with contextlib.redirect_stdout(printed):
            exec(call, scope)
        return printed.getvalue()

    assert ": not attempted yet." in (said := verdict("")), f"The stub got: {said}"
    assert ": passed." in (said := verdict(solution)), f"The solution got: {said}"
    assert wrong, "List a typical wrong answer in tests/course/wrong_answers."
    for answer, advice in wrong:
        said = verdict(answer)
        assert ": not right yet." in said and advice in said, (
            f"Expected {advice!r} for\n{answer}\ngot: {said}"
        )
