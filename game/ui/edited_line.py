"""A line of text with a caret in it."""


class EditedLine:
    def __init__(self, text: str, max_length: int) -> None:
        self.text = ""
        self.caret = 0  # the number of characters before it
        self.max_length = max_length
        self.insert(text)

    def insert(self, text: str) -> None:
        """As much of it as there is room for. White space becomes spaces, and control characters are dropped."""
        spaced = (" " if letter.isspace() else letter for letter in text)
        fitting = "".join(filter(str.isprintable, spaced))[: self.max_length - len(self.text)]
        self.text = self.text[: self.caret] + fitting + self.text[self.caret :]
        self.caret += len(fitting)

    def press(self, key: str) -> None:
        """`key` is a letter, or the name of a key that edits, as in `Window.typed`."""
        match key:
            case "backspace":
                if self.caret:
                    self.press("arrow_left")
                    self.press("delete")
            case "delete":
                self.text = self.text[: self.caret] + self.text[self.caret + 1 :]
            case "arrow_left":
                self.caret = max(0, self.caret - 1)
            case "arrow_right":
                self.caret = min(len(self.text), self.caret + 1)
            case "home":
                self.caret = 0
            case "end":
                self.caret = len(self.text)
            case _:
                self.insert(key)
