"""The browser lab. All physics and learning stay here; the page only draws and sends events."""
