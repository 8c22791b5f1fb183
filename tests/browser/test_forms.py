from tests.cast import Cast


def test_one_download_does_not_block_the_other_button_of_its_form(visit):
    cast = Cast()
    page = visit(cast.users["ana"], f"{cast.campaign.get_absolute_url()}downloads/")
    for binding in ("epub", "html"):
        with page.expect_download() as download:
            page.click(f"[name=binding][value={binding}]")
        assert download.value.suggested_filename.endswith(binding)
