description: The default signature with a metric from 'topogait learn', for matching across views.
embedder: null
matcher: learned
decider: {margin: 0}
