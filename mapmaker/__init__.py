"""Makes the map geometry that judgebot ships. It is not installed with judgebot."""
