description: Background subtraction in place of the network. It is the fastest and downloads nothing, but needs a still camera.
segmenter: median-background
