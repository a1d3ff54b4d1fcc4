"""The states of a fight, the chances of going from one to the next, and the flow between them."""

import numpy as np

from dicesim.engine.backend.decorators import kernel, subroutine
from dicesim.engine.backend.int64 import multiply, shift_right, signed
from dicesim.engine.backend.saved_values import WORD, address_of
from dicesim.engine.fights.exact.path import (
    FAINT,
    MAX_DEPTH,
    MAX_SITES,
    MAX_STATE,
    ROUND,
    START,
    Path,
    advance,
)
from dicesim.engine.kernel.records import Array, Record, array

MAX_STATES = 1 << 20
WORKING, SOLVED, FULL, ENDLESS, BROKEN = range(5)

_MAX_EDGES, _MAX_WORDS = 2_400_000, 9_000_000
_SPARE_WORDS = 2 * (MAX_STATE + MAX_DEPTH)
_FIRST_SLOTS = 64
_SCATTER = signed(0x9E3779B97F4A7C15)
# Work is counted in about a nanosecond of one machine, so that a limit is the same on all.
_A_WAY, _A_CHOICE, _A_WORD, _A_STATE, _AN_EDGE, _A_FLOW = 40, 9, 4, 450, 60, 3


class State(Record):
    site: int
    start: int  # in the words, where it is followed by the choices that first led to it
    size: int
    choices: int
    parent: int
    hash: int
    unread: int  # as in the path
    edges: int  # where they start
    edge_count: int  # 0 until its ways have been walked
    last_edge: int  # to it
    mass: float  # the probability that has reached it, and has not been passed on


class _Edge(Record):
    target: int
    way: int  # of a round: where the number of its choices is in the words, and then those
    chance: float
    lost: float  # to rounding, as in Kahan's summation


class Graph(Record):
    status: int
    work: int
    ways: int
    is_open: bool  # whether the ways of the state at the cursor are being walked
    model: int  # the first state from which its round goes alike, which may be itself; or 0
    copied: int  # the model's edge whose way is being taken
    cursor: int
    has_flowed: bool  # since the cursor last started over
    state_count: int
    edge_count: int
    word_count: int
    slot_count: int
    ways_from: Array[int] = array(MAX_SITES)  # by site
    firsts: Array[int] = array(MAX_SITES)  # the first state of each site
    slots: Array[int] = array(2 * MAX_STATES, of=np.int32)  # a hash table of states
    states: Array[State] = array(MAX_STATES)
    edges: Array[_Edge] = array(_MAX_EDGES)
    words: Array[int] = array(_MAX_WORDS)


@kernel
def begin(graph: Graph) -> None:
    graph.state_count, graph.edge_count, graph.slot_count = 1, 1, _FIRST_SLOTS
    graph.states[START].mass = 1.0


@subroutine
def flow(graph: Graph, path: Path) -> None:
    """Pass probability on, to the end of the states or to one whose ways are not yet known."""
    for number in range(graph.cursor, graph.state_count):
        state = graph.states[number]
        if state.mass > FAINT and state.site >= START:
            if not state.edge_count:
                graph.cursor = number
                _open(graph, path)
                return
            mass, state.mass, graph.has_flowed = state.mass, 0.0, True
            for edge in range(state.edges, state.edges + state.edge_count):
                graph.states[graph.edges[edge].target].mass += mass * graph.edges[edge].chance
            graph.work += _A_FLOW * (2 + state.edge_count)
    graph.work += _A_FLOW * graph.state_count
    graph.status = WORKING if graph.has_flowed else SOLVED
    graph.cursor, graph.has_flowed = 0, False


@kernel
def _open(graph: Graph, path: Path) -> None:
    """Set the path to lead to the state at the cursor, by way of the first state of each site."""
    links, depth, number = 0, 0, graph.cursor
    while number != START:
        first = graph.states[graph.firsts[graph.states[number].site]]
        links, depth, number = links + 1, depth + first.choices, first.parent
    path.links, path.given, path.known, number = links, depth, depth, graph.cursor
    while number != START:
        first = graph.states[graph.firsts[graph.states[number].site]]
        links, depth = links - 1, depth - first.choices
        path.script[links] = address_of(graph.words) + WORD * graph.states[number].start
        for step in range(first.choices):
            path.choices[depth + step] = graph.words[first.start + first.size + step]
        number = first.parent
    graph.states[graph.cursor].edges = graph.edge_count
    graph.is_open = True
    graph.model = _model_of(graph, path) if graph.states[graph.cursor].unread else 0
    if _is_copying(graph):
        _take(graph, path, graph.states[graph.model].edges)


@kernel
def _model_of(graph: Graph, path: Path) -> int:
    state = graph.states[graph.cursor]
    path.stack[0], path.stack[1], path.stack[2] = ROUND, state.site, graph.words[state.start + 1]
    path.top = path.key_size = 3 + state.size - state.unread
    for word in range(state.size - state.unread):
        path.stack[3 + word] = graph.words[state.start + state.unread + word]
    return graph.states[_state_of(graph, path)].parent


@kernel
def _is_copying(graph: Graph) -> bool:
    return graph.model != 0 and graph.model != graph.cursor


@kernel
def _take(graph: Graph, path: Path, edge: int) -> None:
    way, graph.copied = graph.edges[edge].way, edge
    path.known = path.given + graph.words[way]
    for step in range(graph.words[way]):
        path.choices[path.given + step] = graph.words[way + 1 + step]


@subroutine
def record(graph: Graph, path: Path) -> None:
    """Note the state to which this way has led, and go on to the next way."""
    target, source = _state_of(graph, path), graph.states[graph.cursor]
    state = graph.states[target]
    if state.last_edge < source.edges:
        state.last_edge = graph.edge_count
        graph.edges[graph.edge_count].target = target
        if graph.model == graph.cursor != 0:
            graph.edges[graph.edge_count].way = graph.word_count
            graph.words[graph.word_count] = path.depth - path.given
            graph.word_count += 1
            _add_choices(graph, path)
        graph.edge_count += 1
        graph.work += _AN_EDGE
        if graph.edge_count == _MAX_EDGES or graph.word_count > _MAX_WORDS - _SPARE_WORDS:
            graph.status = FULL
    if _is_copying(graph):
        path.chance = graph.edges[graph.copied].chance
    edge = graph.edges[state.last_edge]
    corrected = path.chance - edge.lost
    total = edge.chance + corrected
    edge.lost, edge.chance = (total - edge.chance) - corrected, total
    graph.ways += 1
    graph.ways_from[source.site] += 1
    graph.work += _A_WAY + _A_CHOICE * path.depth + _A_WORD * (path.top + path.effort)
    model = graph.states[graph.model]
    if _is_copying(graph) and graph.copied + 1 < model.edges + model.edge_count:
        _take(graph, path, graph.copied + 1)
    elif _is_copying(graph) or not advance(path):
        _close(graph, source)


@kernel
def _close(graph: Graph, state: State) -> None:
    """What leads back to the same state is shared among the other edges."""
    state.edge_count, graph.is_open = graph.edge_count - state.edges, False
    if state.last_edge >= state.edges:
        graph.edges[state.last_edge].chance = 0.0
        leaving = 0.0
        for edge in range(state.edges, graph.edge_count):
            leaving += graph.edges[edge].chance
        if not leaving:
            graph.status = ENDLESS
            return
        for edge in range(state.edges, graph.edge_count):
            graph.edges[edge].chance /= leaving


@subroutine
def _state_of(graph: Graph, path: Path) -> int:
    code = 0
    for word in range(path.key_size):
        code = multiply(code ^ path.stack[word], _SCATTER)
        code ^= shift_right(code, 32)
    slot = code & (graph.slot_count - 1)
    while graph.slots[slot]:
        state = graph.states[graph.slots[slot]]
        differences = state.hash ^ code
        for word in range(0 if differences else path.key_size):
            differences |= graph.words[state.start + word] ^ path.stack[word]
        if not differences:
            return graph.slots[slot]
        slot = (slot + 1) & (graph.slot_count - 1)
    graph.slots[slot] = graph.state_count
    _add(graph, path, code)
    return graph.state_count - 1


@kernel
def _add(graph: Graph, path: Path, code: int) -> None:
    state = graph.states[graph.state_count]
    state.site, state.start, state.size = path.stack[0], graph.word_count, path.top
    state.hash, state.parent = code, graph.cursor
    for word in range(state.size):
        graph.words[state.start + word] = path.stack[word]
    graph.word_count += state.size
    if state.site > START:
        state.unread, state.choices = path.unread, path.depth - path.given
        _add_choices(graph, path)
        graph.firsts[state.site] = graph.firsts[state.site] or graph.state_count
    graph.state_count += 1
    graph.work += _A_STATE + _A_WORD * (state.size + state.choices)
    if graph.state_count == MAX_STATES or graph.word_count > _MAX_WORDS - _SPARE_WORDS:
        graph.status = FULL
    elif 2 * graph.state_count > graph.slot_count:
        _widen(graph)


@kernel
def _add_choices(graph: Graph, path: Path) -> None:
    for step in range(path.given, path.depth):
        graph.words[graph.word_count] = path.choices[step]
        graph.word_count += 1


@kernel
def _widen(graph: Graph) -> None:
    for slot in range(graph.slot_count):
        graph.slots[slot] = 0
    graph.slot_count *= 2
    for number in range(1, graph.state_count):
        slot = graph.states[number].hash & (graph.slot_count - 1)
        while graph.slots[slot]:
            slot = (slot + 1) & (graph.slot_count - 1)
        graph.slots[slot] = number
