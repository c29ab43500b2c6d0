description: The gait energy image, a baseline without topology, with all else as in the default.
encoder: energy-image
embedder: null
decider: {margin: 0}
