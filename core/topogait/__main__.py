"""Makes ``python -m topogait`` the same as ``topogait``."""

from topogait.cli import main

if __name__ == "__main__":
    main()
