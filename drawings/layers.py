"""Which of a PDF's layers are off. That is said apart from the pages, so a copy must carry it over."""

from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import DictionaryObject

from drawings.pdf_objects import as_pdf, dictionary_in, entry_in, list_in


def _is_on(layer: Any, reader: PdfReader) -> bool:
    """Say whether the viewer draws a layer. Its own word on that comes before the file's."""
    if view_state := entry_in(dictionary_in(dictionary_in(layer, "/Usage"), "/View"), "/ViewState"):
        return bool(view_state != "/OFF")
    states = dictionary_in(dictionary_in(reader.root_object, "/OCProperties"), "/D")
    on, off = (any(item.get_object() is layer for item in list_in(states, key)) for key in ("/ON", "/OFF"))
    return not off and (on or entry_in(states, "/BaseState") != "/OFF")


def _holds(condition: Any, reader: PdfReader) -> bool:
    """Evaluate a visibility expression, which joins layers with And, Or and Not."""
    if not isinstance(condition, list):
        return _is_on(condition, reader)
    operator, *terms = (item.get_object() for item in condition)
    states = [_holds(term, reader) for term in terms]
    return {"/And": all(states), "/Or": any(states), "/Not": not any(states)}[operator]


def is_on_a_hidden_layer(annotation: DictionaryObject, reader: PdfReader) -> bool:
    rule = dictionary_in(annotation, "/OC")
    if entry_in(rule, "/Type") != "/OCMD":
        return not _is_on(rule, reader) if rule else False
    if expression := list_in(rule, "/VE"):
        return not _holds(expression, reader)
    layers = list_in(rule, "/OCGs") or [dictionary_in(rule, "/OCGs")]
    states = [_is_on(layer.get_object(), reader) for layer in layers if layer]
    by_policy = {"/AllOn": all(states), "/AnyOff": not all(states), "/AllOff": not any(states)}
    return bool(states) and not by_policy.get(entry_in(rule, "/P"), any(states))


def keep_layers(writer: PdfWriter, reader: PdfReader) -> None:
    """Add a file's layers to a copy, so that it prints what was seen and hides what its author hid."""
    properties = dictionary_in(writer.root_object, "/OCProperties")
    layers, hidden = list_in(properties, "/OCGs"), list_in(dictionary_in(properties, "/D"), "/OFF")
    for reference in list_in(dictionary_in(reader.root_object, "/OCProperties"), "/OCGs"):
        if isinstance(layer := reference.get_object(), DictionaryObject):
            layers.append(copy := reference.clone(writer))
            if not _is_on(layer, reader):
                hidden.append(copy)
            copy.get_object().pop("/Usage", None)  # which may say otherwise for printing
    if layers:
        writer.root_object.update(as_pdf({"OCProperties": {"OCGs": layers, "D": {"OFF": hidden}}}))
