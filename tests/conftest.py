"""Lets the tests import their support modules. pytest has a setting for that only from 7.0."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "support"))
