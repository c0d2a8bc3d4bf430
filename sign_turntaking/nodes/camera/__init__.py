"""Getting a camera's images whole, and publishing pictures so that they stay on the machine."""
