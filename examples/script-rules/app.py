def total(prices):
    # TODO: round half to even
    return round(sum(prices), 2)
