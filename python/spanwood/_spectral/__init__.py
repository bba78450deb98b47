"""The stages of spectral clustering: rows become a graph, an embedding, and then clusters."""
