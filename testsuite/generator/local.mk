# The generator of traces whose right answers are known.
