"""The Claude engine. The model proposes; only what our code finds on the page becomes evidence."""
