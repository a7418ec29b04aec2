"""Use the dashboard's pages and forms without a browser."""

import lxml.html


def shown(answer, id=None):
    """The text of a page, or of one of its parts."""
    page = lxml.html.fromstring(answer.text)
    part = page.get_element_by_id(id) if id else page.find(".//main")
    return " ".join(part.text_content().split())


def press(client, path, label, near="", **typed):
    """Sends the form of the first button with that label whose row or item has the text `near`."""
    page = lxml.html.fromstring(client.get(path).text)
    for button in page.iter("button"):
        around = next(button.iterancestors("tr", "article", "main"), button)
        if (button.text or "").strip() == label and near in around.text_content():
            form = next(button.iterancestors("form"))
            values = {}
            for name, value in form.form_values():
                values.setdefault(name, []).append(value)
            action = button.get("formaction") or form.action
            return client.post(action, data=values | typed, follow_redirects=True)
    raise AssertionError(f"{path} has no button '{label}' near '{near}'")
