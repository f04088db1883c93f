"""What is clicked in a notebook. Each widget is a .py beside its .js and .css."""
