"""What the tests of read_network look at."""


def pairs(network):
    return {(a, b): weight for a, b, weight in network.to_frame().itertuples(index=False)}


def account(network):
    return " ".join(network.account)
