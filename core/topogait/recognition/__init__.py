"""From signatures to answers: embedding, matching, deciding and classifying."""
