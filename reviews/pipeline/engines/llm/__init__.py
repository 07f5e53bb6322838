"""The language-model engine. The model proposes; only what is on the page becomes evidence."""
