"""V2L: many labels from several views, when some views and some labels are missing."""

from .data.dataset import Dataset
from .data.protocol import split
from .data.views import Views
from .metrics import evaluate

__version__ = "0.1.0"
__all__ = ["Dataset", "Views", "evaluate", "split"]
