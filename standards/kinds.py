"""The kind of practice that a name or a pond's shape suggests. It is only ever a proposal."""

import re

from standards.choices import OutletType, PracticeKind, VolumeType
from standards.drainage import Junction, Pond

_POND = r" ((extended|bottom|[dr]etention|storm ?water) )*(pond|basin)"
KIND_WORDS = (  # the surest first
    (PracticeKind.SEPARATOR, r"separator|hydrodynamic|stormceptor|vortech|\boil (and )?grit|\b(cds|hds)\b"),
    (PracticeKind.UNDERGROUND, r"underground|subsurface|chamber|vault|stormtech"),
    (PracticeKind.WET_POND, rf"\bwet{_POND}"),
    (PracticeKind.DRY_POND, rf"\bdry{_POND}"),
    (PracticeKind.RAIN_GARDEN, r"rain ?garden"),
    (PracticeKind.BIORETENTION, r"\bbio ?(ret|filt|infilt|cell)"),
    (PracticeKind.PERMEABLE_PAVEMENT, r"\bpavers?\b(?!.*(pond|basin))"),
    (PracticeKind.PERMEABLE_PAVEMENT, r"\b(permeable|porous|pervious) (\w+ )?(pav|asphalt|concrete|park)"),
    (PracticeKind.INFILTRATION_TRENCH, r"\btrench(?! drain)|french drain"),
    (PracticeKind.SWALE, r"swale|ditch|grass(ed)? (channel|waterway)"),
    (PracticeKind.INFILTRATION_BASIN, r"infiltrat"),
    (PracticeKind.STRUCTURE, r"(catch ?basin|manhole|culvert|crossing|\b(cb|mh))s?\b(?!.*(pond|basin))"),
    (PracticeKind.WET_POND, r"\bwet\b"),
    (PracticeKind.DRY_POND, r"\bdry\b(?! (well|creek|run)\b)"),
    (PracticeKind.WET_POND, r"retention"),
)
EITHER_KIND = re.compile(r"wet ((or|and) )?dry|dry ((or|and) )?wet")
ITS_NEIGHBOR = re.compile(r" (to|into|from|below|above|near|beside) .*")  # as in "Swale to the wet pond"
LEAST_POOL_FT = 1  # a shallower sump under the lowest outlet is no permanent pool


def kind_named(name: str) -> PracticeKind | None:
    """Return the kind that words such as "North wet pond" or "Pavers" name, or None if they do not tell."""
    words = ITS_NEIGHBOR.sub("", " ".join(re.findall("[a-z]+", name.lower())))
    if EITHER_KIND.search(words):
        return None
    return next((kind for kind, pattern in KIND_WORDS if re.search(pattern, words)), None)


def proposed_kind(node: Pond | Junction) -> PracticeKind | None:
    """Return the kind that a node probably has, by its name or else its shape, or None if neither tells."""
    named = kind_named(node.name)
    if isinstance(node, Junction):
        is_channel = node.reach is not None and node.reach.diameter_in is None
        is_new = "existing" not in node.name.lower()
        return named if named is PracticeKind.SWALE and is_channel and is_new else None
    if node.is_catch_basin:
        return named if named is PracticeKind.SEPARATOR else PracticeKind.STRUCTURE
    if named is PracticeKind.SWALE:
        return None  # a pond cannot be one, and its shape would pass for a basin's
    return named or _kind_shaped(node)


def _kind_shaped(pond: Pond) -> PracticeKind | None:
    if any(volume.type in (VolumeType.CHAMBER, VolumeType.PIPE) for volume in pond.storage):
        return PracticeKind.UNDERGROUND
    elevations = [elevation for volume in pond.storage for elevation in volume.elevations]
    if pond.soaks is None or not elevations or not _is_open(pond):
        return None  # a bed of stone may be a trench, or lie under pavement
    outlets = pond.outlets or []
    if any(outlet.type is OutletType.EXFILTRATION and not outlet.soaks_away for outlet in outlets):
        return PracticeKind.BIORETENTION
    if pond.permanent_pool_cf:
        return PracticeKind.WET_POND
    if pond.soaks:
        return PracticeKind.INFILTRATION_BASIN
    fed = {outlet.through for outlet in outlets if outlet.through}
    inverts = [outlet.invert_ft for outlet in outlets if outlet.name not in fed]
    if not inverts or None in inverts:
        return None
    pool_ft = min(invert for invert in inverts if invert is not None) - min(elevations)
    return PracticeKind.WET_POND if pool_ft >= LEAST_POOL_FT else PracticeKind.DRY_POND


def _is_open(pond: Pond) -> bool:
    """Return whether any of its storage is open water, and not the voids in stone or soil."""
    return any(
        volume.voids_pct == 100 and volume.stages and volume.stages[-1].voids_pct in (None, 100)
        for volume in pond.storage
    )
