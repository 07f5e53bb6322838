"""The API's routes. They call the same services and permissions as the pages."""
