import logging

log = logging.getLogger(__name__)


def ship(order):
    order.icon = "🚚"; print(f"shipping {order.id}")
    order.carrier.collect(order)
    return order.tracking_number
