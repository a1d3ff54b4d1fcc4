"""The tree of `search`: what has followed each series of moves, whatever the dice showed.

Nodes lie in a hash table under their parent, seat and move, so any number of moves will do.
"""

import math

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.int64 import add, multiply
from dicesim.engine.game.moves import Moves
from dicesim.engine.kernel.bitsets import highest, lowest, without_lowest
from dicesim.engine.kernel.records import Array, Record, array
from dicesim.engine.kernel.streams import Stream, below, mix

ROOT = -1
MAX_DEPTH = 64
RIPE = 8  # A node gets children once it has had this many playouts.

_MAX_NODES = 1 << 17
_EXPLORATION = 0.5
_STRIDE = 1_000_003


class Node(Record):
    parent: int
    seat: int
    move: int
    visits: int  # 0 in an empty place
    chances: int  # playouts in which its move was legal
    won: float


class Tree(Record):
    mask: int
    used: int
    depth: int
    path: Array[int] = array(MAX_DEPTH)
    nodes: Array[Node] = array(_MAX_NODES)


@kernel
def plant(tree: Tree, playouts: int) -> None:
    """Empty as much of the table as this many playouts, of one new node each, can fill by half."""
    tree.mask, tree.used = min(4 << highest(playouts), _MAX_NODES) - 1, 0
    for place in range(tree.mask + 1):
        tree.nodes[place].visits = 0


@kernel
def _place_of(tree: Tree, parent: int, seat: int, move: int) -> int:
    """Where the node is, or would be."""
    place = mix(add(multiply(move, _STRIDE * _STRIDE), parent * _STRIDE + seat)) & tree.mask
    while True:
        node = tree.nodes[place]
        if not node.visits or (node.parent == parent and node.move == move and node.seat == seat):
            return place
        place = (place + 1) & tree.mask


@kernel
def descend(tree: Tree, seat: int, move: int) -> bool:
    """Add a move to the path, and say whether the tree has anything to say after it."""
    parent = tree.path[tree.depth - 1] if tree.depth else ROOT
    place = _place_of(tree, parent, seat, move)
    node = tree.nodes[place]
    if not node.visits:
        if 2 * tree.used > tree.mask:
            return False
        tree.used += 1
        node.parent, node.seat, node.move, node.chances, node.won = parent, seat, move, 1, 0.0
    node.visits += 1
    tree.path[tree.depth] = place
    tree.depth += 1
    return node.visits > RIPE and tree.depth < MAX_DEPTH


@kernel
def most_promising(tree: Tree, seat: int, moves: Moves, luck: Stream) -> int:
    """A move that has not been tried, or else the one with the highest upper bound.

    The logarithm is a count of bits, which is the same on every machine.
    """
    parent, best, bound, untried = tree.path[tree.depth - 1], 0, -1.0, 0
    for group in range(moves.offered):
        members = moves.offers[group].members
        while members:
            move = moves.offers[group].first + lowest(members)
            members = without_lowest(members)
            node = tree.nodes[_place_of(tree, parent, seat, move)]
            if not node.visits:
                untried += 1
                best = move if below(luck, untried) == 0 else best
                continue
            node.chances += 1
            doubt = _EXPLORATION * math.sqrt(highest(node.chances) / node.visits)
            if not untried and node.won / node.visits + doubt > bound:
                best, bound = move, node.won / node.visits + doubt
    return best
