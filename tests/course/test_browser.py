"""A student's first minutes, in a real browser."""

import runpy

import pytest
from course.lessons import NOTEBOOKS


@pytest.mark.slow
def test_run_all_then_move_a_slider():
    tool = runpy.run_path(str(NOTEBOOKS.parent / "tools" / "screenshots.py"))
    if not tool["find_chromium"]():
        pytest.skip("needs Chromium on PATH, or V2L_CHROMIUM")
    with tool["open_notebook"](NOTEBOOKS / "02_the_information_bottleneck.ipynb") as page:
        session = "jupyterapp.shell.currentWidget.sessionContext"
        page.wait_for_function(f"{session}.session?.kernel?.connectionStatus === 'connected'")
        page.evaluate(f"{session}.session.kernel.info")
        page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
        assert page.get_by_text("not attempted yet").count() == 0
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        page.get_by_text("Exercise 02.4: not attempted yet.").wait_for(state="attached")  # the last cell ran
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

        picture = page.locator("img.widget-image")
        picture.scroll_into_view_if_needed()
        loaded = """old => {
            const image = document.querySelector('img.widget-image');
            return image.src !== old && image.complete && image.naturalWidth > 0;
        }"""
        page.wait_for_function(loaded, arg="")
        source, pixels, height = (
            picture.get_attribute("src"),
            picture.screenshot(),
            picture.bounding_box()["height"],
        )

        page.locator(".widget-slider .noUi-handle").drag_to(page.locator(".widget-slider .widget-readout"))
        page.wait_for_function(loaded, arg=source)
        assert float(page.locator(".widget-slider .widget-readout").inner_text()) > 0.2
        assert picture.screenshot() != pixels
        assert picture.bounding_box()["height"] == height
