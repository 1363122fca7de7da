"""Which Poise this is."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def source_digest() -> str:
    """Of the package's code, whatever line endings its checkout has."""
    sources = sorted(Path(__file__).parent.rglob("*.py"), key=lambda source: source.parts)
    code = b"".join(source.read_bytes() for source in sources)
    return hashlib.sha256(code.replace(b"\r\n", b"\n")).hexdigest()


@cache
def version() -> str:
    """The release, and the code itself, because installs from git share a release's number."""
    from importlib import metadata

    return f"{metadata.version('poise')}+{source_digest()[:8]}"
