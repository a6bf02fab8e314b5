"""Whether a memory can still be believed."""

from datetime import date

from memlint.analysis.tiers import CORE, tier_at
from memlint.analysis.view import StoreView
from memlint.model.finding import Fault, Pointer, SameCause
from memlint.model.fix import Replace
from memlint.parse.quoting import counted, quoted
from memlint.rules.examples import card, memory
from memlint.rules.rule import StoreFaults, store_rule

_SINCE = {"last-verified": "last verified", "created": "created"}


@store_rule(
    "stale",
    volatile=True,
    bad=memory("deploys", "last-verified: 2026-03-01"),
    good=memory("deploys", "last-verified: 2026-05-20"),
)
def stale(view: StoreView) -> StoreFaults:
    """A memory has gone unverified for longer than its `staleness-days`.

    Without that field its type decides: user 90 days, project 14, reference 30, feedback never. A memory that
    was never verified is aged from `created`; an edit is no verification. This is a warning, so that the
    calendar alone blocks no commit. In `claude`, a memory ages only once it has `last-verified` or a number
    of days is set for it.
    """
    for path, found in view.stale.items():
        since = f"{_SINCE[found.basis or '']} {counted(found.age or 0, 'day')} ago"
        message = f"{since}, which is {found.overdue:,} past its limit of {found.limit:,}"
        help = "check that it still holds, then run `memlint verify` on it"
        document = view.by_path[path]
        typos = (fault for fault in document.faults if _would_add(fault, "last-verified", "staleness-days"))
        yields_to = tuple(SameCause(typo.rule, typo.subject) for typo in typos)
        yield document, Fault(found.span, message, help, yields_to=yields_to)


def _would_add(fault: Fault, *fields: str) -> bool:
    return any(isinstance(edit, Replace) and edit.adds in fields for edit in fault.edits)


@store_rule(
    "implausible-date",
    volatile=True,
    bad=memory("deploys", "last-verified: 2062-05-20"),
    good=memory("deploys", "last-verified: 2026-05-20"),
)
def implausible_date(view: StoreView) -> StoreFaults:
    """A date is over a day in the future, or a memory was verified before it was created.

    A verification dated next year keeps a memory fresh until then.
    """
    fields, tomorrow = view.store.policy.verified_by, view.today + 1
    for document in view.memories:
        dates = document.dates
        for field, dated in dates.items():
            if dated.day and dated.day > tomorrow and field in fields:
                message = f"`{field}` is {counted(dated.day - view.today, 'day')} in the future"
                yield document, Fault(dated.span, message, f"today is {date.fromordinal(view.today)}", field)
        verified, created = dates.get("last-verified"), dates.get("created")
        if verified and created and verified.day and created.day and verified.day < created.day <= tomorrow:
            message = f"`last-verified` is before `created`, which is {date.fromordinal(created.day)}"
            related = Pointer(None, created.span, "created here")
            yield document, Fault(verified.span, message, subject="last-verified", related=related)


@store_rule(
    "version-not-bumped",
    needs="past",
    fix="unsafe",
    volatile=True,
    before=memory("deploys", "version: 1", body="Ship on Mondays."),
    bad=memory("deploys", "version: 1", body="Ship daily."),
    good=memory("deploys", "version: 2", body="Ship daily."),
)
def version_not_bumped(view: StoreView) -> StoreFaults:
    """A body changed, and its `version` did not rise.

    The comparison is with the commit that `--since` names, or with `HEAD` under `--tracked`. A change of
    spacing or letter case alone is no change.
    """
    for path, old in (view.store.previous or {}).items():
        new = view.by_path.get(path)
        if new and new.version and old.version and new.body_digest != old.body_digest:
            was, now = int(float(old.version.text)), int(float(new.version.text))
            if now <= was:
                change = f"is still {now}" if now == was else f"fell from {was} to {now}"
                edits = (Replace(new.version.span, str(was + 1)),)
                message = f"the body changed, and `version` {change}"
                yield new, Fault(new.version.span, message, f"raise it to {was + 1}", edits=edits)


@store_rule(
    "stale-dependency",
    volatile=True,
    bad=memory("deploys", "depends-on: [hosts]") | memory("hosts", "last-verified: 2026-03-01"),
    good=memory("deploys", "depends-on: [hosts]") | memory("hosts", "last-verified: 2026-05-20"),
)
def stale_dependency(view: StoreView) -> StoreFaults:
    """A memory that is not stale depends on one that is, directly or through others.

    What it says may have gone out of date with its source. The nearest stale memory is named.
    """
    if not view.stale:
        return
    causes = {path: path for path in view.stale}
    for path, through in view.dependencies.all_dependents(view.stale):
        causes[path] = causes[through]
        document, step, cause = view.by_path[path], view.by_path[through], view.by_path[causes[path]]
        written = next(name for name in document.depends_on if view.resolver.dependency(name.text) is step)
        way = "" if step is cause else f" through {quoted(step.label)}"
        message = f"{quoted(document.label)} depends on {quoted(cause.label)}{way}, which is stale"
        related = Pointer(cause.path, view.stale[cause.path].span, "stale since this date")
        yield document, Fault(written.span, message, f"verify {quoted(cause.label)} first", related=related)


@store_rule(
    "tier-drift",
    volatile=True,
    bad=card("acme", "last_accessed: 2026-03-01", "tier: active"),
    good=card("acme", "last_accessed: 2026-03-01", "tier: archive"),
)
def tier_drift(view: StoreView) -> StoreFaults:
    """A card's stored tier is not the one that its dates give.

    Searches go by the stored tier. `memlint decay` brings it up to date.
    """
    for document in view.memories:
        stored = document.tier
        if stored and stored.text != CORE and (age := view.freshness(document).age) is not None:
            tier = tier_at(age, view.store.cards)
            if tier != stored.text:
                message = f"`tier` is `{stored.text}`, and after {counted(age, 'day')} it should be `{tier}`"
                yield document, Fault(stored.span, message, "run `memlint decay`")
