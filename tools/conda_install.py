"""Installs packages from conda-forge into a new directory, where there is no micromamba to do it."""

import asyncio
import sys

import rattler


async def install(directory: str, specifications: list[str]) -> None:
    records = await rattler.solve(["conda-forge"], specifications, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, directory, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
