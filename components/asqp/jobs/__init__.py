"""What the commands do: from files, through a pipeline, to outputs."""
