"""After nbval has run a lesson's cells, test its widgets and exercises in the same kernel."""

import os
from unittest import mock

import pytest
from course.lessons import HERE, NOTEBOOKS, exercises, wrong_answers

# The inline backend renders every figure, as it will for a student.
KERNEL_ENVIRONMENT = {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "OMP_NUM_THREADS": "1"}


def in_kernel(function, *args):
    return f"__import__('runpy').run_path({str(HERE / 'in_kernel.py')!r})[{function!r}](globals(), *{args!r})"


def extra_cells(notebook):
    n_widgets = sum(cell.cell_type == "code" and "explore(" in cell.source for cell in notebook.cells)
    if n_widgets:
        yield "widgets", in_kernel("drive_widgets", n_widgets)
    for each in exercises(notebook):
        arguments = each.stub, each.call, each.solution, wrong_answers(each.name)
        yield f"exercise {each.name}", in_kernel("try_answers", *arguments)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path.suffix == ".ipynb" and collector.path.parent == NOTEBOOKS and report.result:
        import nbformat
        from nbval.plugin import IPyNbCell

        options = {"skip": False, "check": False, "check_exception": False}
        for name, source in extra_cells(collector.nb):
            cell = nbformat.v4.new_code_cell(source)
            item = IPyNbCell.from_parent(
                collector, name=name, cell_num=len(report.result), cell=cell, options=options
            )
            report.result.append(item)
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    if item.path.suffix != ".ipynb":
        return (yield)
    with mock.patch.dict(os.environ, KERNEL_ENVIRONMENT):  # the first cell's setup starts the kernel
        return (yield)
