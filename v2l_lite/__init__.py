"""V2L: many labels from several views, when some views and some labels are missing."""

from .baselines import FrequencyBaseline, LogisticBaseline, MLPBaseline
from .data.catalog import load
from .data.dataset import Dataset
from .data.images import image_views
from .data.protocol import split
from .data.views import Views
from .estimator import V2LClassifier
from .metrics import evaluate

__version__ = "0.1.0"
__all__ = [
    "Dataset",
    "FrequencyBaseline",
    "LogisticBaseline",
    "MLPBaseline",
    "V2LClassifier",
    "Views",
    "evaluate",
    "image_views",
    "load",
    "split",
]
