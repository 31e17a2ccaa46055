#!/usr/bin/env python
"""Django's management commands, from a checkout. `escalera manage` is the same."""

import sys

from ladder.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "manage")
    main()
