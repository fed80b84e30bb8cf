"""Pictures of the board. `scene` says what to show, `svg` and `png` draw it, `attachment` puts it in mail."""
