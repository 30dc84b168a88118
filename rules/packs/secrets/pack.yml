description: Keep credentials out of the conversation, the code and the history
