from django.contrib import admin
from django.urls import include, path

from config import api, full_disk

handler500 = full_disk.server_error

urlpatterns = [
    path("", include("reviews.urls")),
    path("api/v1/", api.urls),
    path("accounts/", include("accounts.urls")),
    path("admin/", admin.site.urls),
]
