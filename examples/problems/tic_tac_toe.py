"""Play X and move first against an opponent who picks any empty square at random."""

import poise

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def empty_squares(board):
    return [square for square in range(9) if board[square] == "."]


def play(board, square, mark):
    board = board[:square] + mark + board[square + 1 :]
    return board, any(board[a] == board[b] == board[c] == mark for a, b, c in LINES)


def step(board, square, rng):
    board, won = play(board, square, "X")
    if won or "." not in board:
        return board, 1 if won else 0, True
    board, lost = play(board, rng.choice(empty_squares(board)), "O")
    return board, -1 if lost else 0, lost


task = poise.Problem(step, start="." * 9, actions=empty_squares, max_steps=5)
