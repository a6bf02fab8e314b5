"""Recording that someone has checked a memory."""

from datetime import date

from msgspec import Struct

from memlint.analysis.view import StoreView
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
        if not view.store.policy.verify_fields:
            raise MemlintError(f"{shown(path)} is a card, and cards are not verified: use `memlint touch`")
        try:
            put_verified(plan.draft, view, document)
            plan.verified.append(path)
        except EditError as error:
            plan.declined.append(Declined(path, str(error)))
    return plan


def put_verified(draft: Draft, view: StoreView, memory: Document) -> None:
    """Set the date, in the spelling of the field that the memory has."""
    spellings = view.store.policy.verify_fields
    field = next((spelling for spelling in spellings if spelling in (memory.fields or ())), spellings[0])
    put_fields(draft, view, memory, {field: date.fromordinal(view.today)})
