"""A language model reads the rules and its view, and may answer only with a legal action.

It plays any game that this machine has. MODEL names a chat model on Hugging Face, or a folder.
"""

import json
import os
from pathlib import Path

from transformers import AutoModelForCausalLM, AutoTokenizer

from engine import load_game

NAME = os.environ.get("MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")
TOKENIZER = AutoTokenizer.from_pretrained(NAME)
MODEL = AutoModelForCausalLM.from_pretrained(NAME, dtype="float32")


def question(turn):
    game = load_game(turn.game)
    page = game.rules_page
    rules = page.read_text(encoding="utf-8") if isinstance(page, Path) else page
    view = game.text(turn.view) if game.text else json.dumps(turn.view)
    return (
        f"You are playing {game.title}, in seat {turn.seat}.\n\n{rules}\n\nYou see:\n{view}\n\n"
        f"Answer with the best of these actions: {', '.join(turn.actions)}"
    )


def act(turn):
    if len(turn.actions) == 1:
        return turn.actions[0]
    chat = [{"role": "user", "content": question(turn)}]
    prompt = TOKENIZER.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
    start = prompt["input_ids"].shape[1]
    answers = {
        (*TOKENIZER.encode(action, add_special_tokens=False), TOKENIZER.eos_token_id): action
        for action in turn.actions
    }

    def next_tokens(_, tokens):
        said = tuple(tokens[start:].tolist())
        return [answer[len(said)] for answer in answers if answer[: len(said)] == said]

    [tokens] = MODEL.generate(
        **prompt,
        prefix_allowed_tokens_fn=next_tokens,
        max_new_tokens=max(map(len, answers)),
        eos_token_id=TOKENIZER.eos_token_id,
        do_sample=False,
    )
    return answers[tuple(tokens[start:].tolist())]
