"""Views, labels, the hiding protocol, scaling and file readers. Nothing here knows a model."""
