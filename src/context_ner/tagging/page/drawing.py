"""Computes the layout of the network of a book's main characters.

The characters are placed on a circle, so that no label can hide another.
"""

import math
from dataclasses import dataclass
from itertools import islice

import networkx as nx

MAIN_CHARACTERS = 20
MOST_EDGES = 60
RADIUS = 210


@dataclass(frozen=True)
class Node:
    name: str
    x: float
    y: float
    size: float
    # This is the node's index in the order around the circle. On a narrow screen, the page shows
    # the nodes as a list in the same order.
    place: int


@dataclass(frozen=True)
class Edge:
    ends: tuple[Node, Node]
    weight: int
    strength: float  # the weight as a share of the strongest edge's weight


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    edges: list[Edge]


def draw_network(network: "nx.Graph[str]") -> Drawing:
    """Place the main characters on a circle, with those often named together side by side.

    The nodes of `network` must be sorted by their number of mentions, highest first.
    """
    mentions = dict(islice(network.nodes(data="mentions"), MAIN_CHARACTERS))
    weights = [(a, b, w) for a, b, w in network.edges(mentions, data="weight") if b in mentions]
    if not weights:
        return Drawing([], [])
    main: nx.Graph[str] = nx.Graph()
    main.add_nodes_from(mentions)
    main.add_weighted_edges_from(weights)
    groups = nx.community.greedy_modularity_communities(main, weight="weight")
    order = [name for group in groups for name in mentions if name in group]
    nodes = {}
    for place, name in enumerate(order):
        angle = 2 * math.pi * (place + 0.5) / len(order)
        size = 4 + 12 * math.sqrt(mentions[name] / max(mentions.values()))
        nodes[name] = Node(name, RADIUS * math.sin(angle), -RADIUS * math.cos(angle), size, place)
    strongest = sorted(weights, key=lambda edge: -edge[2])[:MOST_EDGES]
    edges = [Edge((nodes[a], nodes[b]), w, w / strongest[0][2]) for a, b, w in strongest]
    return Drawing(list(nodes.values()), edges)
