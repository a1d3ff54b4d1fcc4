"""Lets `python -m dicesim` stand for the `dicesim` command."""

from dicesim.cli.main import main

main()
