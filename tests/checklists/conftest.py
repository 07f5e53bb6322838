import pytest
from django.urls import reverse


@pytest.fixture
def visit(client, admin):
    """Gets an admin page, or posts to it when there is data."""
    client.force_login(admin)

    def request(name, *args, data=None):
        url = reverse(f"admin:{name}", args=[getattr(each, "pk", each) for each in args])
        return client.get(url) if data is None else client.post(url, data, follow=True)

    return request
