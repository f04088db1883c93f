import sys

from advsearch.cli import main

sys.exit(main())
