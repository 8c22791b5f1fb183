"""Django draws these pages on threads that never give a connection back, so they must ask the database nothing."""

import pytest
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.handlers.exception import response_for_exception
from django.http import Http404


@pytest.mark.parametrize(
    ("error", "status"), [(BadRequest(), 400), (PermissionDenied(), 404), (Http404(), 404), (KeyError(), 500)]
)
def test_an_error_page_names_its_reader_with_no_query(cast, django_assert_num_queries, error, status):
    request = cast.client("ana").get("/").wsgi_request
    with django_assert_num_queries(0):
        try:
            raise error
        except Exception:
            response = response_for_exception(request, error)
    assert (response.status_code, "<span>ana</span>" in response.text) == (status, True)
