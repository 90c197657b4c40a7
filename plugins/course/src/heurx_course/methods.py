"""Answers the protocol's questions about the methods, from the unseen instances."""

from statistics import fmean

from heurx_course.syllabus import METHODS
from heurx_stats import adjust
from heurx_study import Finding, ReferenceValues, Study, compared, in_percent

FROM_GRASP = " from grasp"


def grasp_finding(study: Study) -> Finding:
    runs = study.runs()
    gaps, methods = (
        ReferenceValues(study.instances).mean_gaps(runs),
        [name for name in METHODS if name != "grasp"],
    )
    pairs = [compared(runs, study.instances, (name, name + FROM_GRASP)).pairs[0] for name in methods]
    rows, sentences, gains = [], [], {}
    for name, pair, p_value in zip(
        methods, pairs, adjust([p.p_adjusted for p in pairs], "holm"), strict=True
    ):
        better = pair.better if p_value <= 0.05 else None
        effect = "is not shown to help or harm" if better is None else "harms" if better == name else "helps"
        if effect == "helps":
            gains[name] = gaps[name] - gaps[name + FROM_GRASP]
        sentences.append(f"Starting from GRASP's construction {effect} {METHODS[name]}.")
        rows.append([name, in_percent(gaps[name]), in_percent(gaps[name + FROM_GRASP]), f"{p_value:.2g}"])
    if gains:
        most = max(gains, key=gains.__getitem__)
        sentences.append(f"It helps {METHODS[most]} most, by {gains[most]:.3g} percentage points.")
    else:
        sentences.append("So it is not shown to help any of them.")
    if len(methods) * 2.0 ** (1 - len({run.instance for run in runs})) > 0.05:
        sentences.append("So few unseen instances cannot tell: it takes at least 7.")
    header = ["Method", "Mean gap from random", "Mean gap from GRASP", "p (Wilcoxon, Holm)"]
    return Finding("GRASP as a start", sentences, header, rows)


def verdict_finding(study: Study) -> Finding:
    runs = study.runs()
    gaps = ReferenceValues(study.instances).mean_gaps(runs)
    seconds = {
        name: fmean([r.seconds for r in runs if r.variant == name and r.seconds] or [0]) for name in gaps
    }
    ranked = sorted(gaps, key=gaps.__getitem__)
    best = [name for name in ranked if gaps[name] == gaps[ranked[0]]]
    fastest = min((name for name in seconds if seconds[name]), key=seconds.__getitem__, default=ranked[0])
    comparison = compared(runs, study.instances, gaps)
    leader = f"{', tied with '.join(map(_in_words, best))}, at a mean of {in_percent(gaps[best[0]])}"
    sentences = [
        f"The most effective: {leader} from the best value known."
        if [comparison.winner] == best
        else f"The smallest mean gap, which the tests do not show to be the most effective: {leader}.",
        f"The fastest: {_in_words(fastest)}, at a mean of {seconds[fastest]:.3g} s a run.",
        *comparison.verdict,
        "Each method stops by its own rule, so their efforts differ.",
    ]
    rows = [[name, in_percent(gaps[name]), f"{seconds[name]:.3g}"] for name in ranked]
    return Finding("Which method is best", sentences, ["Method", "Mean gap", "Mean seconds"], rows)


def _in_words(variant: str) -> str:
    method = variant.removesuffix(FROM_GRASP)
    return METHODS[method] + " from GRASP starts" * (method != variant)
