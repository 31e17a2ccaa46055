"""The policy: from the features of a view to a liking for each action."""

import torch

from engine import load_game

GAME = load_game("nine-nations")
FEATURES = 92

torch.set_num_threads(1)  # a network this small is quickest on one


def new_network():
    return torch.nn.Linear(FEATURES, len(GAME.all_actions))


def choices(network, features, legal):
    likings = network(features).masked_fill(~legal, -torch.inf)
    return torch.distributions.Categorical(logits=likings, validate_args=False)
