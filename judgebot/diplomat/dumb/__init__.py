"""David Norman's DumbBot, written from a description of its behaviour, as kernels."""
