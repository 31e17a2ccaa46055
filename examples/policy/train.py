"""Train the policy of bot.py at Nine Nations: `python train.py [SECONDS]`.

It plays batches of matches against a random player, and learns by the policy gradient.
"""

import random
import sys
import time
from pathlib import Path

import torch
from network import GAME, choices, new_network

from bots.envs import gymnasium_env

MATCHES_A_BATCH = 16
DISCOUNT = 0.5


def lead(view):
    """Roughly how many countries we are ahead. It rewards a move long before a win would."""
    total = 0.0
    for country in view["countries"].values():
        if country["claimed_by"]:
            total += 1 if country["claimed_by"] == "mine" else -1
        else:
            ahead = max(-3, min(country["mine"] - country["enemy"], 3)) / 3
            total += 0.5 * ahead * abs(ahead)
    return total


@torch.no_grad()
def play(env, network):
    """A row for each decision of one match: features, mask, action and what it went on to gain."""
    features, _ = env.reset()
    rows, leads, is_over = [], [lead(env.view())], False
    while not is_over:
        seen = torch.tensor(features), torch.tensor(env.action_masks(), dtype=torch.bool)
        action = choices(network, *seen).sample()
        features, _, is_over, *_ = env.step(int(action))
        rows.append([*seen, action])
        leads.append(lead(env.view()))
    gain = 0.0
    for at in reversed(range(len(rows))):
        gain = leads[at + 1] - leads[at] + DISCOUNT * gain
        rows[at].append(torch.tensor(gain))
    return rows


def train(seconds):
    env = gymnasium_env(GAME, lambda turn: random.choice(turn.actions))
    network, end, matches = new_network(), time.monotonic() + seconds, 0
    optimiser = torch.optim.Adam(network.parameters(), lr=0.02)
    while time.monotonic() < end:
        rows = [row for _ in range(MATCHES_A_BATCH) for row in play(env, network)]
        features, masks, actions, gains = map(torch.stack, zip(*rows, strict=True))
        advantage = (gains - gains.mean()) / gains.std()
        optimiser.zero_grad()
        (-choices(network, features, masks).log_prob(actions) * advantage).mean().backward()
        optimiser.step()
        matches += MATCHES_A_BATCH
    torch.save(network.state_dict(), Path(__file__).with_name("weights.pt"))
    print(f"Trained on {matches} matches.")


if __name__ == "__main__":
    train(float(sys.argv[1]) if sys.argv[1:] else 100)
