"""How many sites are in a view."""

from ..jit import compiled
from ..views import IN, MAYBE, OUT, restrict
from ..wave import NO_CONFLICT, Wave
from .design import COUNT, Design, Filter, demand_change


@compiled
def prune_count(design: Design, wave: Wave, rule: Filter) -> int:
    """A full view is closed site by site as the search comes near, so a repair has no map-wide ban to undo."""
    views = design.views
    room = rule.high - views.tallies[rule.subject, IN]
    for index in range(views.at.touched if room <= 0 else 0):
        site = views.touched[index]
        if room < 0 and views.news[rule.subject, index] == IN:
            return int(site)
        if views.states[rule.subject, site] == MAYBE and not restrict(views, wave, rule.subject, site, OUT):
            return int(site)
    return NO_CONFLICT


@compiled
def judge_count(design: Design, wave: Wave, rule: Filter) -> int:
    tally = design.views.tallies[rule.subject]
    surplus, shortage = tally[IN] - rule.high, rule.low - tally[IN] - tally[MAYBE]
    if surplus > 0 or shortage > 0:
        demand_change(design, wave, rule.subject, OUT if surplus > 0 else IN)
    return int(max(0, surplus, shortage))


@compiled
def counts_hold(design: Design) -> bool:
    """Of a finished map. Unlike other constraints, these are known without a pass over it."""
    for rule in design.filters:
        if rule.kind == COUNT and not rule.low <= design.views.tallies[rule.subject, IN] <= rule.high:
            return False
    return True
