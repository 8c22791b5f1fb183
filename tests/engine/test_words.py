"""The engine's phrases, in both languages."""

from string import Formatter

from engine.words import fold, message, phrasebook


def placeholders(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def test_every_phrase_takes_the_same_arguments_in_both_languages():
    assert [key for key, text in phrasebook().items() if placeholders(text.en) != placeholders(text.es)] == []


def test_no_phrase_is_empty():
    assert all(text.en and text.es for text in phrasebook().values())


def test_folding_keeps_positions():
    assert fold("Percepción İÑ") == "percepcion in"


def test_spanish_says_e_for_y_before_a_name_that_sounds_like_it():
    def said(name):
        return message("d10.seizes-opening", target="Luis", piece=name).say("es")

    assert "hueco e Íñigo" in said("Íñigo") and "hueco e Hilda" in said("Hilda")
    assert "hueco y Hierro" in said("Hierro") and "hueco y Ana" in said("Ana")
