import runpy
from pathlib import Path

import pytest

pytestmark = pytest.mark.long

EXAMPLES = Path(__file__).parents[1] / "examples"
EXPECTED = {
    "numpy_q_learning.py": ["takes 6 steps"],
    "sarsa.py": ["10 N leaves 2 of 2", "20 N leaves 0 of 2"],
    "q_learning.py": ["Q-learning recovers", "LQR recovers"],
    "speedy_q_learning.py": ["[0.74, 0.74, 0.74, 0.74]"],
    "qv_learning.py": ["0.74"],
    "q_iteration.py": ["with -10.0 N", "1.096 kg falls in 0 of 14"],
}


@pytest.mark.parametrize("script", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_example(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    out = capsys.readouterr().out
    assert all(line in out for line in EXPECTED[script.name])
