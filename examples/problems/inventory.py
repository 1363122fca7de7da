"""A shop orders stock each morning, paying for the delivery, the goods and the shelf space.
Customers who find the shelf empty go elsewhere (after Scarf, 1960)."""

import poise

CAPACITY = 50
PRICE, UNIT_COST, DELIVERY_COST, HOLDING_COST = 8, 4, 20, 0.25


def orders(stock):
    return range(CAPACITY - stock + 1)


def step(stock, order, rng):
    sold = min(stock + order, int(rng.poisson(6)))
    left = stock + order - sold
    cost = UNIT_COST * order + (DELIVERY_COST if order else 0) + HOLDING_COST * left
    return left, PRICE * sold - cost, False


task = poise.Problem(step, start=0, actions=orders, max_steps=1000)
