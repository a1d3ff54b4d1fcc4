"""A widget for each rule, chosen by its type and its range."""

import html
import math
from typing import Any

import ipywidgets as widgets

from dicesim.engine.rules.data_tables import bounds_of
from dicesim.engine.rules.model import help_of
from dicesim.files.toml import parse_value
from dicesim.studies.plan.knobs import Knob
from dicesim.studies.plan.option_values import one_of
from dicesim.views.text.settings import as_typed

_MOST_STEPS = 100  # of a slider, unless the rule's own value is larger
_LEAST_REACH = 10


def control_for(knob: Knob) -> Any:
    value, look = knob.value, {"layout": {"width": "15em"}, "tooltip": _help_of(knob)}
    if isinstance(value, bool):
        return widgets.Checkbox(value, indent=False, **look)
    if isinstance(value, str) and knob.others:
        return widgets.Dropdown(options=[value, *knob.others], value=value, **look)
    if type(value) not in (int, float):
        return widgets.Text(as_typed(value), continuous_update=False, **look)
    low, high = _span(knob)
    if type(value) is int and (knob.field is None or knob.field.annotation is not float):
        return widgets.IntSlider(value, min=low, max=high, **look)
    step = 10.0 ** math.floor(math.log10((high - low) / _MOST_STEPS or 1))
    return widgets.FloatSlider(value, min=low, max=high, step=step, readout_format=".4g", **look)


def value_of(control: Any) -> Any:
    if isinstance(control, widgets.Text):
        return parse_value(control.value)
    return float(f"{control.value:.10g}") if isinstance(control.value, float) else control.value


def move(control: Any, value: Any) -> None:
    """The value may be text, as for `--set`."""
    if isinstance(control, widgets.Dropdown):
        value = one_of("choice", value, control.options)
    elif isinstance(value, str) and not isinstance(control, widgets.Text):
        value = parse_value(value)
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider):
        control.min, control.max = min(control.min, value), max(control.max, value)
    control.value = as_typed(value) if isinstance(control, widgets.Text) else value


def row_for(knob: Knob, control: Any) -> Any:
    text = f'<span title="{html.escape(_help_of(knob))}">{html.escape(knob.key)}</span>'
    name = widgets.HTML(literal(text), layout={"flex": "1 0 auto"})
    return widgets.HBox([name, control], layout={"flex": "0 0 auto", "flex_flow": "row wrap"})


def literal(markup: str) -> str:
    """So that a notebook does not read "$" in a name as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def _help_of(knob: Knob) -> str:
    return help_of(knob.field) if knob.field else ""


def _span(knob: Knob) -> tuple[Any, Any]:
    """A range of thousands is cut to the neighbourhood of the value, so that a slider can aim."""
    low, high = bounds_of(knob.field) if knob.field else (None, None)
    if low is not None and high is not None and high - low <= _MOST_STEPS:
        return low, high
    value = knob.value
    reach = max(2 * abs(value), _LEAST_REACH)
    if low is None and value >= 0:
        low = 0
    floor = value - reach if low is None else max(low, value - reach)
    return floor, value + reach if high is None else min(high, value + reach)
