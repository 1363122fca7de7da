"""The lines that learners' pseudocode shares. Each learner's file has the rest, as `pseudocode`.

A line is indented by spaces, and has LaTeX between dollar signs.
"""

from collections.abc import Sequence

from poise.language import tr
from poise.settings import Given

Lines = list[str]
BEST = r"\max Q(s', \cdot)"
CORRECT = r"$Q(s, a) \leftarrow Q(s, a) + \alpha\,\delta$"


def within(heading: str, *lines: str) -> Lines:
    return [heading, *(f" {line}" for line in lines)]


def table(settings: Given) -> str:
    start = f"{settings.get('initial_value', 0):.6g}"
    return tr("Set {values} for every state and action", values=rf"$Q(s, a) \leftarrow {start}$")


def choice(settings: Given, prime: str = "") -> str:
    values, tries = rf"Q(s{prime}, \cdot)", rf"N(s{prime}, \cdot)"
    names = {"action": f"$a{prime}$", "values": f"${values}$"}
    match settings.get("exploration"):
        case "epsilon-greedy":
            return tr(
                "Choose {action} at random with chance {chance}, and else as the best by {values}",
                **names,
                chance=r"$\varepsilon$",
            )
        case "softmax":
            return softly(f"{values} / \\tau", prime)
        case "count-bonus":
            names["values"] = rf"${values} + c / \sqrt{{1 + {tries}}}$"
        case "ucb":
            names["values"] = rf"${values} + c \sqrt{{\ln(1 + N(s{prime})) / {tries}}}$"
    return tr("Choose {action} as the best by {values}", **names)


def softly(preferences: str, prime: str = "") -> str:
    names = {"action": f"$a{prime}$", "weights": rf"$\exp({preferences})$"}
    return tr("Choose {action} with a chance in proportion to {weights}", **names)


def episodes(
    choose: str, update: Sequence[str] = (), finish: Sequence[str] = (), foresee: str = ""
) -> Lines:
    """One that foresees chooses its next action before it learns."""
    take = tr("Take $a$, and observe $r$ and $s'$")
    step = [take, foresee] if foresee else [choose, take]
    onward = r"$s \leftarrow s', \quad a \leftarrow a'$" if foresee else r"$s \leftarrow s'$"
    return within(
        tr("For each episode:"),
        tr("Draw a start $s$"),
        *[choose] * bool(foresee),
        *within(
            tr("Until an ending, which is worth nothing, or the time limit:"),
            *step,
            *update,
            onward,
        ),
        *finish,
    )


def temporal_differences(
    settings: Given, worth: str, on_policy: bool = False, then: Sequence[str] = ()
) -> Lines:
    update = [*correction(settings, worth, on_policy), *then]
    foresee = choice(settings, "'") * on_policy
    return [table(settings), *episodes(choice(settings), update, foresee=foresee)]


def correction(settings: Given, worth: str, on_policy: bool) -> Lines:
    reward, discount = (r"r - \bar{r}", "") if "average_rate" in settings else ("r", r"\gamma\,")
    gap = r" - \eta\,(\max Q(s, \cdot) - Q(s, a))" * bool(settings.get("advantage"))
    if settings.get("n_steps", 1) > 1:
        return within(
            later(),
            rf"$G \leftarrow {reward} + {discount}G'{gap}$",
            tr(
                "Here $G'$ is the next step's $G$, and after $n$ steps it is {worth}",
                worth=f"${worth}$",
            ),
            *[tr("It is that too where the next action was not the best")] * (not on_policy),
            r"$\delta \leftarrow G - Q(s, a)$",
            CORRECT,
        )
    error = rf"$\delta \leftarrow {reward} + {discount}{worth} - Q(s, a){gap}$"
    return [error, *(_traces(settings, on_policy) if settings.get("trace_decay") else [CORRECT])]


def later() -> str:
    return tr("For the step whose $n$ rewards are now in, and at the end for all that are left:")


def _traces(settings: Given, on_policy: bool) -> Lines:
    cut = (
        tr("On an episode's first step, clear the traces $e$")
        if on_policy
        else tr("On an episode's first step, or if $a$ was not the best, clear the traces $e$")
    )
    fade = r"$e \leftarrow \gamma \lambda\,e, \quad e(s, a) \leftarrow "
    if settings["traces"] == "true-online":
        return [
            cut,
            fade + r"e(s, a) + 1 - \alpha\,e(s, a)$",
            tr("Let $d$ be how far $Q(s, a)$ has moved since it stood in the last target"),
            r"$Q \leftarrow Q + \alpha\,(\delta + d)\,e$",
            r"$Q(s, a) \leftarrow Q(s, a) - \alpha\,d$",
        ]
    mark = "1$" if settings["traces"] == "replacing" else "e(s, a) + 1$"
    return [cut, fade + mark, r"$Q \leftarrow Q + \alpha\,\delta\,e$"]


def returns(*lines: str) -> Lines:
    return within(tr("For each of its steps $t$, with the return $G$ that followed:"), *lines)


def remember() -> str:
    return tr("Count the outcome $r, s'$ of $s, a$ in the model")


def preferences(*others: str) -> str:
    tables = ", ".join(f"${name}$" for name in ("H", *others))
    return tr("Set {tables} to zero; $H$ holds the actions' preferences", tables=tables)


def ascent(advantage: str) -> str:
    return rf"$H \leftarrow H + \alpha\,{advantage}\,\nabla \ln \pi(a \mid s)$"


def induction(imagine: str) -> Lines:
    plan = tr("Plan each step of the next episode in that task, by backward induction")
    choose = tr("Choose $a$ by the plan for this step, or at random before there is one")
    return episodes(choose, [remember()], [imagine, plan])


def sweep() -> Lines:
    backup = rf"$Q(s, a) \leftarrow r + \gamma\,{BEST}$"
    return within(
        tr("For each node $s$ and each action $a$:"),
        tr("Take $r$ and $s'$ from the model; an ending is worth nothing"),
        backup,
    )


def differences_from_average(settings: Given, worth: str, on_policy: bool = False) -> Lines:
    average = r"$\bar{r} \leftarrow \bar{r} + \beta\,\alpha\,\delta$"
    return [r"$\bar{r} \leftarrow 0$", *temporal_differences(settings, worth, on_policy, [average])]
