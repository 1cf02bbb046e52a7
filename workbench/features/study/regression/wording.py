"""A fitted model in plain words."""

import math

from workbench.core.wording import counted, listed, some_of
from workbench.features.study.regression.design import Coefficient, Design, Part
from workbench.features.study.regression.fitting import Fit, library
from workbench.features.study.regression.formula import Factor, Transform

_LARGEST_LOG = 230  # A float holds the exponential of no more than a few times this.


def kind(design: Design) -> str:
    name = "logistic regression" if design.is_logistic else "linear regression"
    return f"mixed-effects {name}" if design.groups else name


def modelled(design: Design) -> str:
    """The number, or the value whose odds are modelled, as in order = “TR”."""
    outcome = design.formula.outcome
    return f"{outcome.name} = “{design.modelled}”" if design.is_logistic else outcome.title


def summary(design: Design, noun: str = "row") -> str:
    """What is modelled, in how many cases, and against which reference levels."""
    text = scope(design, noun)
    if references := [f"“{level}” for {f.name}" for f, level in design.references.items()]:
        verb = "level is" if len(references) == 1 else "levels are"
        text += f" The reference {verb} {listed(references)}."
    return text


def scope(design: Design, noun: str) -> str:
    """What is modelled, and in how many cases."""
    text, cases = f"The model is a {kind(design)} of {modelled(design)}", ""
    if design.is_logistic:
        text += f" against {some_of(design.others) if len(design.others) == 1 else 'the rest'}"
        cases = f" ({int(design.outcome.sum()):,} with “{design.modelled}”)"
    sentences = [f"{text}, in {counted(design.cases, noun)}{cases}."]
    if design.dropped:
        each = ", ".join(f"{name} in {count:,}" for name, count in design.missing.items())
        verb = "was" if design.dropped == 1 else "were"
        sentences.append(
            f"Another {counted(design.dropped, noun)} {verb} dropped for a missing value: {each}."
        )
    return " ".join(sentences)


def method(design: Design) -> str:
    """How the model was fitted, as a paper would say it."""
    groups = [f"{name} ({counted(design.size_of(name), 'group')})" for name in design.groups]
    random = f", with random intercepts for {listed(groups)}" if groups else ""
    if design.is_logistic:
        way = "maximum likelihood" + (" with the Laplace approximation" if groups else "")
        tests = "Wald's"
    elif groups:
        way, tests = "restricted maximum likelihood", "Student's, with Satterthwaite's degrees"
        tests += " of freedom"
    else:
        way, tests = "least squares", "Student's"
    return (
        f"Its formula is {design.formula}{random}. It was fitted by {way}, using mixedlm "
        f"{library().__version__}. The 95% intervals and the p-values are {tests}."
    )


def effects(fit: Fit) -> list[str]:
    """A sentence for each coefficient but the intercept, and then for each random intercept."""
    design = fit.design
    sentences = [_effect(fit, place) for place in range(1, len(design.coefficients))]
    for name, deviation in fit.deviations.items():
        if deviation:
            change = (
                f"the odds are {ratio(deviation)} times as high"
                if design.is_logistic
                else f"{modelled(design)} is {figure(deviation)} higher"
            )
            sentences.append(
                f"Variation by {name}: in a group that lies one standard deviation above the "
                f"average, {change}."
            )
    if len({factor.name for factor in design.predictors}) > 1:
        sentences.append("Each effect is measured with the other predictors held constant.")
    return sentences or [_baseline(fit)]


def is_clear(fit: Fit, place: int) -> bool:
    """Whether the coefficient's interval leaves out “no effect”."""
    low, high = fit.intervals[place]
    return bool(low > 0 or high < 0)


def figure(number: float, digits: int = 3) -> str:
    """The number to so many significant digits, or to whole units."""
    if not 1e-6 <= abs(number) < 1e9:
        return f"{number + 0.0:.{digits}g}".replace("-", "−")
    decimals = max(digits - 1 - math.floor(math.log10(abs(number))), 0)
    return f"{number:,.{decimals}f}".replace("-", "−")


def ratio(log_odds: float) -> str:
    """An odds ratio, with enough digits to tell it from 1."""
    if abs(log_odds) > _LARGEST_LOG:
        return f"exp({figure(log_odds)})"
    zeros = -math.floor(math.log10(abs(log_odds))) if 0 < abs(log_odds) < 0.01 else 2
    return figure(math.exp(log_odds), min(zeros, 7) + 1)


def _baseline(fit: Fit) -> str:
    numbers = fit.estimates[0], *fit.intervals[0]
    if not fit.design.is_logistic:
        return "The mean is {} (95% interval {} to {}).".format(*map(figure, numbers))
    shares = (f"{1 / (1 + math.exp(-number)):.1%}" for number in numbers)
    return "The share of {} is {} (95% interval {} to {}).".format(modelled(fit.design), *shares)


def _effect(fit: Fit, place: int) -> str:
    design, coefficient = fit.design, fit.design.coefficients[place]
    contrasts = [part for part in coefficient.parts if _is_contrast(design, coefficient, part)]
    doublings = sum(part.factor.transform == Transform.LOG for part in coefficient.parts)
    step, show = math.log(2) ** doublings, ratio if design.is_logistic else figure
    value, low, high = (step * float(n) for n in (fit.estimates[place], *fit.intervals[place]))
    if value < 0 and not design.is_logistic:  # The words give the size of the fall.
        low, high = -high, -low
    interval = f"(95% interval {show(low)} to {show(high)})"
    if len(contrasts) > 1:
        size = f"is multiplied by {ratio(value)}" if design.is_logistic else _moves(value)
        measure = "odds ratio" if design.is_logistic else "effect"
        causes = " and ".join(_cause(design, part) for part in contrasts[1:])
        text = f"{causes}, the {measure} of {Coefficient((contrasts[0],)).title} {size}"
    elif design.is_logistic:
        text = f"{_cause(design, contrasts[0])}, the odds of {modelled(design)} are "
        text += f"{ratio(value)} times as high"
    else:
        text = f"{_cause(design, contrasts[0])}, {design.formula.outcome.title} "
        text += _moves(value)
    held = _held(design, coefficient, contrasts)
    text = f"{text} {interval}{f', where {held}' if held else ''}."
    return text[0].upper() + text[1:] if is_clear(fit, place) else f"No clear effect: {text}"


def _is_contrast(design: Design, coefficient: Coefficient, part: Part) -> bool:
    """A nested term has a column for the reference level too, and so compares no levels."""
    if part.level is None:
        return True
    reference = Part(part.factor, design.references[part.factor])
    return not any(
        each.term == coefficient.term and reference in each.parts for each in design.coefficients
    )


def _cause(design: Design, part: Part) -> str:
    name = part.factor.name
    if part.level is not None:
        return f"when {name} is “{part.level}” rather than “{design.references[part.factor]}”"
    if part.factor.transform == Transform.LOG:
        return f"with each doubling of {name}"
    unit = "standard deviation" if part.factor.transform == Transform.SCALE else "unit"
    return f"with each further {unit} of {name}"


def _moves(amount: float) -> str:
    return f"{'rises' if amount >= 0 else 'falls'} by {figure(abs(amount))}"


def _held(design: Design, coefficient: Coefficient, contrasts: list[Part]) -> str:
    """The effect of a term that is part of an interaction holds where the other parts are 0."""
    own = set(coefficient.term)
    wider = (term for term in design.formula.terms if own < set(term))
    others = dict.fromkeys(factor for term in wider for factor in term if factor not in own)
    within = [f"{p.factor.name} is “{p.level}”" for p in coefficient.parts if p not in contrasts]
    return " and ".join([*within, *(f"{f.name} is {_origin(design, f)}" for f in others)])


def _origin(design: Design, factor: Factor) -> str:
    if factor in design.references:
        return f"“{design.references[factor]}”"
    origins: dict[str, str] = {Transform.LOG: "1", Transform.SCALE: "at its mean"}
    return origins.get(factor.transform, "0")
