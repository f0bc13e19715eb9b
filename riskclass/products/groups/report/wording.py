"""A grouping with its members' names, and what it shows in plain words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from riskclass.cluster import Grouping
from riskclass.cluster.catalog.distances import DISTANCES
from riskclass.cluster.catalog.methods import METHODS
from riskclass.cluster.catalog.validity import CHOOSERS, DEFAULT_RULE
from riskclass.cluster.data.neighbours import LEAST_ROWS_FOR_DENSITY
from riskclass.cluster.diagnostics.summary import Diagnostics, Trait
from riskclass.i18n import N_, _, format_number, ngettext
from riskclass.render.document import Callout
from riskclass.render.palette import ACCENT, MUTED
from riskclass.render.words import fixed, in_words, percent

_SCALED = {
    "log": N_("the logarithm of each variable standardised"),
    "none": N_("values as they are"),
    "standard": N_("each variable standardised"),
    "range": N_("each variable scaled by its range"),
}
_TRAITS = {
    "very high": N_("Very high {variables}."),
    "high": N_("High {variables}."),
    "very low": N_("Very low {variables}."),
    "low": N_("Low {variables}."),
}
_MOST_TRAITS = 6
_LOPSIDED = 0.9


@dataclass(frozen=True, eq=False)
class Subject:
    diagnostics: Diagnostics
    every_name: Sequence[str]
    """What to call each row, also those that were set aside."""
    member: str
    """The head of a column of those names."""
    units: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        """Of the rows that were clustered."""
        return self.named(self.grouping.ids)

    @property
    def grouping(self) -> Grouping:
        return self.diagnostics.grouping

    def named(self, ids: Sequence[Any]) -> list[str]:
        return [self._name_of[one] for one in ids]

    def with_unit(self, variable: str) -> str:
        return f"{variable} ({self.units[variable]})" if variable in self.units else variable

    @cached_property
    def _name_of(self) -> dict[Any, str]:
        return dict(zip(self.diagnostics.whole.ids, self.every_name, strict=True))


def table_headline(diagnostics: Diagnostics) -> str:
    grouping = diagnostics.grouping
    if diagnostics.structure.clear:
        sentence = _("The {count} rows fall into {k} groups.")
        if grouping.of_variables:
            sentence = _("The {count} variables fall into {k} groups.")
    else:
        sentence = _("The {count} rows were divided into {k} groups.")
        if grouping.of_variables:
            sentence = _("The {count} variables were divided into {k} groups.")
    return sentence.format(count=format_number(sum(grouping.sizes)), k=grouping.k)


def verdict(diagnostics: Diagnostics, headline: str) -> Callout:
    sentences = [structure_sentence(diagnostics), _stability_sentence(diagnostics)]
    colour = ACCENT if diagnostics.structure.clear else MUTED
    return Callout(" ".join(filter(None, sentences)), headline, colour)


def structure_sentence(diagnostics: Diagnostics) -> str:
    structure = diagnostics.structure
    if structure.silhouette > structure.threshold:
        sentence = _(
            "The groups stand out: their separation (silhouette, at best 1) is {silhouette}, while one "
            "population with the same skew and correlation stays under {noise}."
        )
    elif structure.is_parted:
        return _(
            "The groups stand out: few rows lie on their borders (valley index {valley}, at best 0), while "
            "one population with the same skew and correlation stays above {noise}."
        ).format(valley=fixed(structure.valley), noise=fixed(structure.valley_threshold))
    elif structure.gradual:
        sentence = _(
            "There is no clear structure: the separation (silhouette, at best 1) is {silhouette}, and an "
            "even spread from one extreme to the other can reach {noise}. Read the groups as bands of one "
            "range, not as natural kinds."
        )
    else:
        sentence = _(
            "There is no clear structure: the separation (silhouette, at best 1) is {silhouette}, and one "
            "population with the same skew and correlation can reach {noise}. Read the groups as a "
            "convenient division, not as natural kinds."
        )
    decimals = 3 if fixed(structure.silhouette) == fixed(structure.threshold) else 2
    silhouette, noise = fixed(structure.silhouette, decimals), fixed(structure.threshold, decimals)
    return sentence.format(silhouette=silhouette, noise=noise)


def character(diagnostics: Diagnostics, group: int) -> str:
    """What sets a group apart; empty where only distances are known."""
    if diagnostics.data.columns.empty:
        return ""
    return describe(diagnostics, diagnostics.traits(group), lambda trait: _TRAITS[trait.side])


def describe(diagnostics: Diagnostics, traits: Sequence[Trait], sentence_for: Callable[[Trait], str]) -> str:
    """The most marked traits, with those that take the same sentence together."""
    traits, place_of = traits[:_MOST_TRAITS], diagnostics.data.columns.get_loc
    names: dict[str, list[str]] = {sentence_for(trait): [] for trait in traits if not trait.category}
    usual = []
    for trait in sorted(traits, key=lambda one: place_of(one.variable)):
        if trait.category:
            usual.append(f"{trait.variable} = {trait.category}")
        else:
            names[sentence_for(trait)].append(trait.variable)
    sentences = [_(sentence).format(variables=in_words(own)) for sentence, own in names.items()]
    if usual:
        sentences.append(_("Mostly {categories}.").format(categories=in_words(usual)))
    return " ".join(sentences) or _("Neither high nor low as a whole.")


def distance_phrase(grouping: Grouping) -> str:
    entry = DISTANCES.get(grouping.distance)
    if entry is None:
        return _("as given")
    if entry.rescalable and not grouping.of_variables and grouping.scale in _SCALED:
        return f"{_(entry.title)}, {_(_SCALED[grouping.scale])}"
    return _(entry.title)


def choice_sentences(grouping: Grouping) -> list[str]:
    method, tried = _(METHODS[grouping.method].title), len(grouping.candidates)
    if tried == 1:
        return [_("Method: {method}.").format(method=method)]
    sentence = _("Method: {method}, the best of {count} groupings tried (criterion: {index}).")
    sentences = [sentence.format(method=method, count=tried, index=_(CHOOSERS[grouping.chosen_by].title))]
    largest = max(grouping.sizes) / sum(grouping.sizes)
    if (
        largest >= _LOPSIDED
        and grouping.chosen_by != DEFAULT_RULE
        and grouping.method not in ("ward", "kmeans")
    ):
        sentence = _(
            "One group holds {share} of the members, so this mostly sets extremes aside; Ward's linkage or "
            "k-means divides more evenly."
        )
        sentences.append(sentence.format(share=percent(largest)))
    if grouping.close_ks:
        counts = in_words(map(str, grouping.close_ks), last=_("{names} or {last}"))
        sentences.append(_("A division into {counts} groups scores about as well.").format(counts=counts))
    return sentences


def rule_sentence(grouping: Grouping) -> str:
    if grouping.chosen_by != DEFAULT_RULE or len(grouping.candidates) == 1:
        return ""
    if len(grouping.ids) < LEAST_ROWS_FOR_DENSITY:
        return _(
            "With so few members, the rule takes the highest silhouette among the groupings that do more "
            "than split off a few."
        )
    return _(
        "The rule passes over groupings that only split off a few members, and takes the most groups that "
        "are plainly parted. Groups are parted if few near neighbours lie across their borders (the valley "
        "index); the more methods agree on them, the shallower a valley will do. The likeliest mixture is "
        "also parted if its groups lie six standard deviations apart. If none is parted, the rule takes "
        "the fewest groups that come near the best silhouette, weighted by the agreement."
    )


def outlier_sentence(names: Sequence[str]) -> str:
    sentence = ngettext(
        "One outlier stands apart from all the others: {names}.",
        "These outliers stand apart from all the others: {names}.",
        len(names),
    )
    return sentence.format(names=in_words(names)) if names else ""


def evidence_sentences(diagnostics: Diagnostics) -> list[str]:
    """Figures alone, since neither statistic allows for skew or shape, as the verdict does."""
    sentences = []
    if diagnostics.hopkins is not None:
        sentences.append(_("The Hopkins statistic is {value}.").format(value=fixed(diagnostics.hopkins)))
    if diagnostics.gap is not None:
        sentence = _("The gap statistic first levels off at k = {k}, and is highest at k = {peak}.")
        if (k := diagnostics.gap["chosen"].idxmax()) == diagnostics.gap.index[-1]:
            sentence = _("The gap statistic still rises at k = {k}, the most that was tried.")
        sentences.append(sentence.format(k=k, peak=diagnostics.gap["gap"].idxmax()))
    if sentences:
        sentences.append(
            _("Such figures only compare the data with an even spread, so they do not decide the verdict.")
        )
    return sentences


def discriminant_sentences(subject: Subject) -> list[str]:
    found = subject.diagnostics.discriminant
    if found is None:
        return []
    sentences = []
    if found.accuracy is not None:
        sentence = _(
            "A linear discriminant rule, fitted without each member in turn, puts {share} in their own group."
        )
        sentences.append(sentence.format(share=percent(found.accuracy)))
    if 0 < len(found.misplaced) <= 12:
        sentences.append(_("It misplaces {names}.").format(names=in_words(subject.named(found.misplaced))))
    if idle := found.not_separating:
        sentence = ngettext(
            "{names} does not separate the groups.", "{names} do not separate the groups.", len(idle)
        )
        sentences.append(sentence.format(names=in_words(idle)))
    else:
        sentences.append(_("The groups were cut so that they differ on every variable."))
    return sentences


def _stability_sentence(diagnostics: Diagnostics) -> str:
    shaky = [str(group) for group in diagnostics.unstable_groups]
    if not shaky and not diagnostics.structure.clear:
        return ""  # One population is also cut in the same place each time.
    if not shaky and 1 in diagnostics.grouping.sizes:
        return _("The groups of two or more hold when the data is resampled.")
    if not shaky:
        return _("Every group holds when the data is resampled.")
    return ngettext(
        "Group {numbers} does not hold firmly when the data is resampled.",
        "Groups {numbers} do not hold firmly when the data is resampled.",
        len(shaky),
    ).format(numbers=in_words(shaky))
