"""Corpora of dialogues, real or composed, as the arrays that the robot itself works on."""
