"""Build, grade and export the assignments. See docs/teaching.md."""
