id: todo-has-owner
files: ["*.py"]
severity: warning
prompt: Do the work now, or write TODO(name) with the person who will.
run: sh tools/todo-has-owner.sh
