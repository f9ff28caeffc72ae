"""The file readers behind `load`. This sub-package is private: any name in it may change."""
