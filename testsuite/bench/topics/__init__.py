"""Each module here is a topic, and defines run(bench: Bench)."""
