from tirada import translations
from tirada.cli import main


def test_a_missing_string_is_listed_under_the_file_of_the_lowest_feature_that_uses_it(monkeypatch, capsys):
    code = {"posts": ['_("Shared words")'], "combat": ['_("Shared words")', '_("Fighting words")']}
    monkeypatch.setattr(translations, "_code_by_feature", lambda: code)
    assert main(["translations"]) == 2
    listed = capsys.readouterr().out
    assert '#: locale/es/posts.po\nmsgid "Shared words"' in listed
    assert '#: locale/es/combat.po\nmsgid "Fighting words"' in listed
