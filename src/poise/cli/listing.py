"""The output of `poise list`."""

from itertools import groupby

from poise.api.listing import Listed
from poise.cli import console
from poise.settings import shown


def show_catalogue(catalogue: dict[str, dict[str, str]], json: bool) -> None:
    if json:
        return console.show_json(catalogue)
    for kind, entries in catalogue.items():
        print(kind.capitalize())
        for name, about in entries.items():
            console.labelled(f"  {name}", about, 24)
        print()
    print("`poise list TASK` shows a task's settings.")
    return None


def show_settings(settings: dict[str, Listed], json: bool) -> None:
    if json:
        return console.show_json({name: listed._asdict() for name, listed in settings.items()})
    for group, members in groupby(settings.items(), lambda item: item[1].group):
        print(group.capitalize())
        for name, listed in members:
            value = "" if listed.value is None else f" = {shown(listed.value)}"
            label = f"  {name}{value}" + (f" [{listed.unit}]" if listed.unit else "")
            notes = [listed.about, *["an aid"] * listed.aid]
            if listed.needs:
                notes.append(f"needs {listed.needs}")
            if len(label) > 38:
                print(label)
                label = ""
            console.labelled(label, "; ".join(notes), 40)
        print()
    print("Change any of them with --set KEY=VALUE, or in a TOML file with --config.")
    return None
