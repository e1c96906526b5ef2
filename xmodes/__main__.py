"""python -m xmodes"""

import sys

from xmodes.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
