# As own_signs.yaml, but from the bundled `open`, which adds no limit on commercial use. Set
# card.commercial_use=true if your videos allow that too.
extends: own_signs.yaml
out: runs/open_signs
init_from: open
features: {depth: false}
