import time

print("waiting")
time.sleep(1)
