"""Signs to words. This package takes arrays, and knows nothing of ROS or cameras.

`kinds` opens a model folder as a `reader`, which gives a `reading` of an utterance. Each kind of
model is a folder with its own card and reader: `signs` and `sentences`. They build on `card`,
`menu`, `homonyms`, `network`, `inputs` and `common`. `spelling` reads letters beside either, and
`building` makes the networks that torch trains.

In each package, `__all__` names the modules that other packages may import. None is imported here,
so that a process which reads only signs and held letters does not load torch.
"""

__all__ = [
    "building",
    "card",
    "common",
    "homonyms",
    "inputs",
    "kinds",
    "menu",
    "network",
    "reader",
    "reading",
    "sentences",
    "signs",
    "spelling",
]
