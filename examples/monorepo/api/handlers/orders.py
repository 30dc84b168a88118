import time


async def place(order):
    print(order)
    time.sleep(1)
