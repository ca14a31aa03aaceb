from django.urls import include, path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from benchmarks.wrapper import naive
from config import urls as product


class Floor(APIView):
    """The most that the server, the middleware and DRF allow."""

    authentication_classes = []
    permission_classes = []
    in_no_language = True  # Or the middleware would ask PostgreSQL who is reading.

    def get(self, request: Request) -> Response:
        return Response({})


baselines = [
    path("naive/timelines/home/", naive.Home.as_view()),
    path("naive/users/<username>/tweets/", naive.UserTweets.as_view()),
]

urlpatterns = [
    # First, so that it pays for no other pattern.
    path("accounts/floor/", Floor.as_view()),
    path("api/baseline/", include(baselines)),
    *product.urlpatterns,
]
