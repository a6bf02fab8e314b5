"""Recording that someone has checked a memory."""

from msgspec import Struct

from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.operations.draft import Declined, Draft
from memlint.operations.fields import put_fields
from memlint.operations.named import named_memories
from memlint.parse.edits import EditError
from memlint.system.paths import shown
from memlint.workspace.workspace import Workspace


class Verification(Struct):
    draft: Draft
    verified: list[str]
    declined: list[Declined]


def plan_verify(workspace: Workspace) -> Verification:
    plan = Verification(Draft(workspace), [], [])
    for view, document in named_memories(workspace):
        path = view.store.path_of(document)
        if view.store.policy.decays:
            raise MemlintError(f"{shown(path)} is a card, and cards are not verified: use `memlint touch`")
        try:
            put_fields(plan.draft, view, document, {_field(document, view.store.dialect): workspace.today})
            plan.verified.append(path)
        except EditError as error:
            plan.declined.append(Declined(path, str(error)))
    return plan


def _field(document: Document, dialect: str) -> str:
    """A note may spell it either way, and keeps its spelling."""
    fields = document.fields or {}
    underscored = dialect == "notes" and "last_verified" in fields and "last-verified" not in fields
    return "last_verified" if underscored else "last-verified"
