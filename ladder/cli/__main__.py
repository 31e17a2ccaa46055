"""`python -m ladder.cli`, which is how an editor's debugger starts the command."""

import sys

from ladder.cli import main

if __name__ == "__main__":
    sys.exit(main())
