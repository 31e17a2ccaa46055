"""A PyTorch policy for Nine Nations. Run train.py first."""

import torch
from network import GAME, choices, new_network

NETWORK = new_network()
NETWORK.load_state_dict(torch.load("weights.pt"))


@torch.no_grad()
def act(turn):
    features = torch.tensor(GAME.features(turn.view), dtype=torch.float32)
    legal = torch.tensor([action in turn.actions for action in GAME.all_actions])
    return GAME.all_actions[choices(NETWORK, features, legal).mode]
