"""Update rules, exploration and schedules, and the agents that are put together from them."""
