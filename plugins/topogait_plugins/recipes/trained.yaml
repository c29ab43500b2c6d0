description: The default signature with a metric from 'topogait learn', for matching across views.
# The metric has seen real coats and bags.
augmenters: []
embedder: null
matcher: learned
decider: {margin: 0}
