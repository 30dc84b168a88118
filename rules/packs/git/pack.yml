description: Keep agents from losing work, rewriting shared history or skipping hooks
