import logging

import requests

logger = logging.getLogger(__name__)


def latest_price(url):
    reply = requests.get(url)
    print(reply.status_code)
    return reply.json()["price"]
