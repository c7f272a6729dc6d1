"""All that knows a language: detection, spelling, terms and word lists."""

from asqp.language.detection import detect, is_foreign, languages_of

__all__ = ["detect", "is_foreign", "languages_of"]
