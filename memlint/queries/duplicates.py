"""The memories whose text is nearly that of a given one."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from memlint.analysis.similarity import THRESHOLD, phrase_hashes, similarity, sketch_of
from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.parse.fences import body_of
from memlint.system.cache_folder import cache_name, read_cached, write_cached
from memlint.system.pool import in_parallel
from memlint.workspace.workspace import Workspace

# A phrase that more texts have is a template's, and the first few of them stand for all.
_HOLDERS = 16
_CANDIDATES = 4


def hashes_of(workspace: Workspace, path: str) -> bytes:
    """Hash the phrases of a file's body."""
    return phrase_hashes(body_of(workspace.text(path)))


class Duplicates:
    """A sketch of each memory of a store, kept in the cache, so that a question reads only a few files."""

    def __init__(self, workspace: Workspace, view: StoreView) -> None:
        self._workspace, self._store = workspace, view.store
        self._memories = [memory for memory in view.memories if memory.substantial]
        name = f"{cache_name(view.store.path)}.sketches"
        known = (read_cached(name, dict[bytes, bytes]) if view.uses_cache else None) or {}
        if new := [memory for memory in self._memories if memory.digest not in known]:
            made = in_parallel(self._sketches, [memory.path for memory in new], bytes, view.progress)
            known |= {memory.digest: sketch for memory, sketch in zip(new, made, strict=True)}
            if view.uses_cache:
                write_cached(name, {memory.digest: known[memory.digest] for memory in self._memories})
        self._joined = b"".join([known[memory.digest] for memory in self._memories])

    def near(self, hashes: bytes) -> list[tuple[Document, float]]:
        """List the memories that share most of these phrases, each with that share."""
        sketch = sketch_of(hashes)
        votes: Counter[int] = Counter()
        for at in range(0, len(sketch), 8):
            holders = list(islice(self._places(sketch[at : at + 8]), _HOLDERS))
            # A rare phrase says more.
            votes.update({place // len(sketch): _HOLDERS * _HOLDERS // len(holders) for place in holders})
        found = []
        for position, _ in votes.most_common(_CANDIDATES):
            memory = self._memories[position]
            others = hashes_of(self._workspace, self._store.path_of(memory))
            if (share := similarity(memoryview(hashes).cast("q"), memoryview(others).cast("q"))) >= THRESHOLD:
                found.append((memory, share))
        return found

    def _places(self, phrase: bytes) -> Iterator[int]:
        at = -1
        while any(phrase) and (at := self._joined.find(phrase, at + 1)) >= 0:
            yield at

    def _sketches(self, paths: list[str]) -> list[bytes]:
        return [sketch_of(hashes_of(self._workspace, f"{self._store.path}/{path}")) for path in paths]
