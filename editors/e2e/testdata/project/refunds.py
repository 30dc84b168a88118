print("refunded ${env:HOME} $(touch ran)")
