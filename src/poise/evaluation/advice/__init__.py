"""Why a run fell short. Each piece of advice says what was measured, and what to change."""
